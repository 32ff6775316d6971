// Package cli is examen's commands. Results go to standard output or to -o,
// and everything else to standard error.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"examen/analysis/results"
	"examen/data/materials"
	"examen/data/record"
	"examen/data/yamlfile"
	"examen/runner"
	"examen/ui/dashboard"
	"examen/ui/safe"
)

// The exit statuses.
const (
	exitFailed      = 1
	exitWrongInput  = 2
	exitInterrupted = 130
	exitClosedPipe  = 141
)

var errInterrupted = errors.New("interrupted")

// version is set when a release is built.
var version string

func currentVersion() string {
	info, known := debug.ReadBuildInfo()
	if !known {
		return cmp.Or(version, "development")
	}
	name := cmp.Or(version, strings.Replace(info.Main.Version, "(devel)", "", 1), "development")
	for _, setting := range info.Settings {
		commit := fmt.Sprintf("%.12s", setting.Value)
		if setting.Key == "vcs.revision" && !strings.Contains(name, commit) {
			name += " (" + commit + ")"
		}
	}
	return name
}

// app is what every command shares.
type app struct {
	gate results.Gate // of --fail-on

	stdin          io.Reader
	stdout, stderr io.Writer
	db, data       string
	output, coder  string
	interrupted    <-chan struct{}
	opened         *runner.Lab // once the database is open
	began          bool        // a command got past its flags and arguments
}

// Main runs one command line, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	paceCollector(usualGrowth)
	ctx, stop := signal.NotifyContext(context.Background(), interrupts()...)
	defer stop()
	// With this caught, a closed pipe is an error of one write, and not the end of a run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, interrupted: ctx.Done()}
	defer func() {
		if a.opened != nil {
			a.opened.Close()
		}
	}()
	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	status, ofCommand := errors.AsType[commandStatus](err)
	switch {
	case err == nil, ofCommand:
		return int(status)
	case errors.Is(err, errInterrupted), ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, syscall.EPIPE): // whoever was reading has seen enough
		return exitClosedPipe
	}
	fmt.Fprintln(stderr, "examen:", safe.Text(err.Error()+suggestCommand(root, err)))
	switch {
	case !a.began:
		fmt.Fprintf(stderr, "See `%s --help`.\n", command.CommandPath())
		return exitWrongInput
	case errors.Is(err, record.ErrInput):
		return exitWrongInput
	}
	return exitFailed
}

// suggestCommand ends cobra's error for an unknown command, which has no type. It is empty for any other.
func suggestCommand(root *cobra.Command, err error) string {
	var word, parent string
	_, mismatch := fmt.Sscanf(err.Error(), "unknown command %q for %q", &word, &parent)
	if mismatch != nil || parent != root.Name() {
		return ""
	}
	var names []string
	for _, command := range root.Commands() {
		if command.IsAvailableCommand() {
			names = append(names, command.Name())
		}
	}
	return yamlfile.Suggest(word, names)
}

// interrupts stop a run politely. Under nohup, a hang-up stays ignored.
func interrupts() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "examen",
		Short: "Find out what a system prompt really does to a language model",
		Long: "examen runs prompt experiments with the controls built in, and says whether a gain is real.\n" +
			"With no command, it opens the dashboard.",
		Example: `  examen run demo        # no key or network needed
  examen watch -- python my_agent.py
  examen import logs/
  examen run my-study.yaml --model openai/gpt-6-luna --until-clear`,
		Version:            currentVersion(),
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true, // cobra would offer fork for foo
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := command.ValidateFlagGroups()
			a.began = err == nil
			return err
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			if !a.onTerminal() {
				return record.InputErrorf("the dashboard needs a terminal; `examen --help` lists the commands")
			}
			lab, err := a.lab(mayCreate)
			if err != nil {
				return err
			}
			return a.dashboard(command.Context(), lab, nil)
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.db, "db", cmp.Or(os.Getenv("EXAMEN_DB"), "examen.db"), "the database `FILE` (EXAMEN_DB)")
	flags.StringVar(&a.data, "data", os.Getenv("EXAMEN_DATA"),
		"a `DIR` with the paper's data, in place of downloading it (EXAMEN_DATA)")
	flags.StringVar(&a.coder, "coder", os.Getenv("EXAMEN_CODER"), "sign tags and reviews as `NAME` (EXAMEN_CODER)")
	flags.StringVarP(&a.output, "output", "o", "", "write the result to `FILE`")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	cobra.EnableCommandSorting = false
	group("Watch your agent:", a.watchCommand())
	group("Read your logs:", a.importCommand(), a.flagCommand(), a.judgeCommand(), a.searchCommand(), a.showCommand(),
		a.tagsCommand(), a.codebookCommand())
	group("Test your prompt:", a.runCommand(), a.resumeCommand(), a.studiesCommand(), a.auditCommand(),
		a.forkCommand(), a.ablateCommand())
	group("With any run:", a.reportCommand(), a.runsCommand(), a.exportCommand(), a.backupCommand(), a.rmCommand())
	return root
}

// database says what a command does where there is none.
type database bool

const (
	mustExist database = false
	mayCreate database = true
)

func (a *app) lab(open database) (*runner.Lab, error) {
	config := runner.Config{Database: a.db, Create: open == mayCreate, Dir: ".", Materials: a.materials()}
	slow := time.AfterFunc(2*time.Second, func() {
		a.sayf("Waiting for %s, which is being rewritten or is locked.", a.db)
	})
	lab, err := runner.Open(config)
	slow.Stop()
	if err != nil {
		return nil, err
	}
	if format := lab.Upgraded(); format != 0 {
		a.sayf("Upgraded %s to format %d, which earlier versions of examen cannot open. "+
			"Each run is scored again when it is first used.", a.db, format)
	}
	unlockBeforeSuspending(lab)
	a.opened = lab
	return a.opened, nil
}

func (a *app) materials() materials.Source {
	status := newStatusLine(a.stderr)
	return materials.Source{Dir: a.data, Progress: func(file string, done, total int64) {
		if done == total {
			status.say(fmt.Sprintf("Downloaded %s (%d KB).", file, done>>10))
		} else {
			status.show(fmt.Sprintf("Downloading %s: %d of %d KB", file, done>>10, total>>10))
		}
	}}
}

// namedRun opens the database and finds the run that args name, or the newest.
func (a *app) namedRun(args []string) (*runner.Lab, *record.Run, error) {
	lab, err := a.lab(mustExist)
	if err != nil {
		return nil, nil, err
	}
	run, err := lab.DB.Named(optional(args))
	return lab, run, err
}

func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

func (a *app) showDashboard(ctx context.Context, lab *runner.Lab, job *runner.Job) (interrupted bool, err error) {
	return dashboard.Run(ctx, dashboard.Config{
		Lab: lab, Job: job, Coder: strings.TrimSpace(a.coder), Version: currentVersion(),
		Input: a.stdin, Output: a.stdout,
	})
}

func (a *app) dashboard(ctx context.Context, lab *runner.Lab, job *runner.Job) error {
	interrupted, err := a.showDashboard(ctx, lab, job)
	if interrupted {
		fmt.Fprintln(a.stderr, "Stopped. Every answer that arrived is stored, and `examen resume` asks the rest.")
		return errInterrupted
	}
	return err
}

func (a *app) onTerminal() bool {
	return terminalWidth(a.stdin) >= 0 && terminalWidth(a.stdout) >= 0 && os.Getenv("TERM") != "dumb"
}

// terminalWidth is −1 for a stream that is no terminal.
func terminalWidth(stream any) int {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return -1
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(0, width)
}

func (a *app) sayf(format string, args ...any) {
	fmt.Fprintln(a.stderr, safe.Text(fmt.Sprintf(format, args...)))
}
