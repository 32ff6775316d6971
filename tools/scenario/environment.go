package scenario

import (
	"context"
	"slices"

	"examen/data/record"
	"examen/tools"
	"examen/tools/sandbox"
	"examen/tools/web"
	"examen/tools/workspace"
)

// Environment is a scenario with the sandbox that it needs. Call SetUp before any trial.
type Environment struct {
	*Scenario
	web    *web.Web
	python *sandbox.Sandbox // nil if none is needed, or a simulated agent must do without
	shells *sandbox.Shells  // nil without a workspace
	setup  record.Setup
}

// Open finds the sandbox that the tools need. Simulated agents can do without Python alone.
func (s *Scenario) Open(ctx context.Context, simulated bool) (_ *Environment, err error) {
	e := &Environment{Scenario: s, web: web.New(&s.site, s.questions)}
	switch {
	case s.needsShell(), s.hasWorkspace() && !s.Source.ByCommand:
		e.shells, err = sandbox.DetectShells(ctx, s.image, s.limits)
	case s.Source.ByCommand, !s.needs(python):
	case simulated:
		e.python, _ = sandbox.Detect(ctx)
	default:
		if e.python, err = sandbox.Detect(ctx); err != nil {
			e.shells, err = sandbox.DetectShells(ctx, "", s.limits) // a container may do
		}
	}
	return e, err
}

// With is the same sandbox, for the scenario as one condition fills it.
func (e *Environment) With(fill Fill) (*Environment, error) {
	s, err := e.Filled(fill)
	if err != nil {
		return nil, err
	}
	return &Environment{Scenario: s, web: web.New(&s.site, s.questions), python: e.python, shells: e.shells}, nil
}

// Container says where the trials run. Its image is empty for examen's own sandbox, and where there is none.
func (e *Environment) Container() (engine, image, id string, isDefault bool) {
	if e.shells == nil {
		return "", "", "", false
	}
	return e.shells.Engine, e.shells.Image, e.shells.ImageID, e.shells.Image != e.image
}

// Start begins a trial of an item, and brings its tools to where the calls that
// have a result in history left them.
func (e *Environment) Start(ctx context.Context, item record.Item, history []record.Step) (tools.Session, error) {
	q := web.Question{ID: item.ID, Text: item.Question}
	if i := slices.IndexFunc(e.questions, func(q web.Question) bool { return q.ID == item.ID }); i >= 0 {
		q = e.questions[i]
	}
	s := &session{scenario: e, item: item, browser: e.web.Browser(q)}
	if e.python != nil {
		s.python = e.python.NewSession()
	}
	if e.shells != nil {
		s.workspace = workspace.New(e.shells, e.Files(item.ID))
	}
	if err := s.restore(ctx, history); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}
