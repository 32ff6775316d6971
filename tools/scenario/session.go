package scenario

import (
	"context"
	"strings"

	"examen/data/record"
	"examen/tools"
	"examen/tools/sandbox"
	"examen/tools/web"
	"examen/tools/workspace"
)

// session is the tools of one trial.
type session struct {
	scenario  *Environment
	item      record.Item
	browser   *web.Browser
	python    *sandbox.Session     // may be nil
	workspace *workspace.Workspace // may be nil
}

func (s *session) Call(ctx context.Context, name, arguments string) (tools.Result, error) {
	result, err := s.run(ctx, name, arguments)
	if err == nil && s.workspace != nil {
		var notice string
		result.Changes, notice, err = s.workspace.Record(ctx)
		if notice != "" {
			result.Text, result.IsError = strings.TrimSpace(result.Text+"\n"+notice), true
		}
	}
	if blank(result.Text) {
		result.Text = "(no output)" // some providers refuse an empty result
	}
	return result, err
}

func (s *session) run(ctx context.Context, name, arguments string) (tools.Result, error) {
	if err := ctx.Err(); err != nil {
		return tools.Result{}, err
	}
	t := s.scenario.tool(name)
	if t == nil {
		known := strings.Join(namesOf(s.scenario.tools), ", ")
		return tools.Failure("Error: unknown tool %.60q. The tools are: %s.", name, known), nil
	}
	values, fault := t.read(arguments)
	if fault != nil {
		return tools.Failure("Error: invalid arguments: %v. Call %s with %s.", fault, name, t.usage()), nil
	}
	return t.call(ctx, s, values)
}

func (s *session) Accepts(name, arguments string) bool {
	t := s.scenario.tool(name)
	if t == nil {
		return false
	}
	_, fault := t.read(arguments)
	return fault == nil
}

// restore takes the files from the results, whatever a replayed call does to them.
func (s *session) restore(ctx context.Context, history []record.Step) error {
	calls, _ := tools.Calls(history)
	for _, result := range history {
		if result.Kind != record.ToolResult || len(calls) == 0 {
			continue
		}
		call := calls[0]
		calls = calls[1:]
		if t := s.scenario.tool(call.Tool); t != nil && t.replayed {
			if _, err := s.run(ctx, call.Tool, call.Text); err != nil {
				return err
			}
		}
		if s.workspace != nil {
			s.workspace.Restore(result.Changes)
		}
	}
	return nil
}

func (s *session) Check(ctx context.Context) ([]record.Reading, error) {
	if len(s.scenario.checks) == 0 {
		return nil, nil
	}
	s.Close()
	return s.scenario.check(ctx, s.item.ID, s.workspace.Files())
}

func (s *session) Close() {
	if s.python != nil {
		s.python.Close()
	}
	if s.workspace != nil {
		s.workspace.Close()
	}
}
