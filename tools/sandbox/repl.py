"""The loop inside the sandbox.

Each line of input is a request. Whatever its code prints is followed by the
request's marker and one digit, 1 if the code raised. Nothing here is a guard,
apart from the limits, which cannot be raised again.
"""
import ast
import json
import linecache
import os
import resource
import signal
import sys
import traceback
import types


def set_limits(memory, cpu, file_size, open_files):
    # The user's shell may have left files open.
    os.closerange(3, min(os.sysconf("SC_OPEN_MAX"), 1 << 20))
    limits = {
        resource.RLIMIT_CPU: cpu,
        resource.RLIMIT_FSIZE: file_size,
        resource.RLIMIT_NOFILE: open_files,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform != "darwin":  # which refuses so small an address space
        limits[resource.RLIMIT_AS] = memory
    for kind, limit in limits.items():
        inherited = resource.getrlimit(kind)[1]
        if inherited != resource.RLIM_INFINITY:
            limit = min(limit, inherited)
        resource.setrlimit(kind, (limit, limit))


def run(code, name, scope):
    linecache.cache[name] = (len(code), None, code.splitlines(True), name)
    tree = compile(code, name, "exec", ast.PyCF_ONLY_AST)
    echoed = [tree.body.pop()] if tree.body and isinstance(tree.body[-1], ast.Expr) else []
    exec(compile(tree, name, "exec"), scope)
    if echoed:
        exec(compile(ast.Interactive(echoed), name, "single"), scope)


def report(error):
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, file=sys.__stderr__)


def serve():
    if sys.argv[1:]:
        set_limits(*map(int, sys.argv[1:]))
    sys.argv = [""]
    try:
        os.uname()
    except PermissionError:  # it would name the host, but uuid and platform need an answer
        os.uname = lambda: os.uname_result(("Linux", "sandbox", "", "", ""))
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.exit = main.quit = sys.exit
    # The code may rebind what it imports.
    loads, write, alarm = json.loads, os.write, signal.alarm
    for number, line in enumerate(requests):
        request, raised = loads(line), False
        alarm(request["alarm"])
        try:
            run(request["code"], f"<call {number}>", vars(main))
        except SystemExit as stop:
            raised = bool(stop.code)
            if raised:
                report(stop)
        except BaseException as error:
            raised = True
            report(error)
        alarm(0)
        write(replies, b"%s%d" % (request["marker"].encode(), raised))


serve()
