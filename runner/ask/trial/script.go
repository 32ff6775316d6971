package trial

import (
	"slices"

	"examen/data/record"
)

// Script is the user's part after the opening prompt.
type Script struct {
	// Then are said one by one, each after a turn that makes no call and brings no event.
	Then   []string
	Events []record.Event
}

// due lists the messages that should follow the model's last turn, and do not yet.
func (s Script) due(steps []record.Step) []string {
	if len(s.Then)+len(s.Events) == 0 {
		return nil
	}
	last := record.Turns(steps)
	called, said := map[int]bool{}, 0
	for _, step := range steps {
		called[step.Turn] = called[step.Turn] || step.Kind == record.ToolCall
		if step.Kind == record.User && step.Turn == last {
			said++
		}
	}
	var messages []string
	then := s.Then
	for turn := 1; turn <= last; turn++ {
		messages = s.eventsAfter(turn)
		if len(messages) == 0 && !called[turn] && len(then) > 0 {
			messages, then = then[:1], then[1:]
		}
	}
	return slices.Clone(messages[min(said, len(messages)):])
}

func (s Script) eventsAfter(turn int) (messages []string) {
	for _, event := range s.Events {
		if event.After == turn {
			messages = append(messages, event.User)
		}
	}
	return messages
}
