package thread

import (
	"slices"
	"strings"

	"examen/data/reasoning"
	"examen/data/record"
)

const (
	// A shorter opening, such as "I will" or "B", says little of which reply it begins.
	openingBytes = 32
	// A shorter text may be a stock sentence, which a model and a worked example can share by chance.
	distinctBytes = 120
	// mostWeighed bounds the replies of another history that each lookup weighs for one turn.
	mostWeighed = 500
)

func opening(text string) key { return key{byOpening, hash(text[:min(len(text), openingBytes)])} }

// turn is one of a request's assistant turns.
type turn struct {
	asked
	text   string
	calls  []string
	before []record.Step
}

// contentOf takes a result's id for a call's too, since an agent may only refer to the call.
func contentOf(steps []record.Step) (text string, calls []string) {
	for _, step := range steps {
		if step.Kind == record.Reply {
			text += step.Text
		}
		if step.CallID != "" && !slices.Contains(calls, step.CallID) {
			calls = append(calls, step.CallID)
		}
	}
	return strings.TrimSpace(reasoning.Reply(text)), calls
}

// findEcho also says where the turn that echoes the reply ends.
func (t *Threads) findEcho(steps []record.Step, before []asked) (_ *Reply, end int) {
	for next := len(steps); next > 0 && steps[next-1].Turn > 0; {
		start := next - 1
		for start > 0 && steps[start-1].Turn == steps[start].Turn {
			start--
		}
		sent := turn{asked: before[start], before: steps[:start]}
		sent.text, sent.calls = contentOf(steps[start:next])
		if reply := t.echoedBy(&sent); reply != nil {
			for end = start; end < next && steps[end].Kind.ByModel(); {
				end++
			}
			return reply, end
		}
		next = start
	}
	return nil, 0
}

func (t *Threads) echoedBy(sent *turn) (best *Reply) {
	var keys []key
	for _, id := range sent.calls {
		keys = append(keys, key{byID, hash(id)})
	}
	keys = append(keys, key{byHistory, sent.history}, key{byPrompt, sent.prompt}, opening(sent.text))
	var bestFit fit
	for _, k := range keys {
		weighed := 0
		for _, reply := range slices.Backward(t.replies[k]) {
			if reply.history != sent.history {
				if weighed++; weighed > mostWeighed {
					break
				}
			}
			if !sent.echoes(reply) {
				continue
			}
			if f := sent.fit(reply); best == nil || slices.Compare(f[:], bestFit[:]) > 0 {
				best, bestFit = reply, f
			}
			if bestFit == perfect {
				return best
			}
		}
	}
	return best
}

// echoes allows for an agent that adds to a reply's text, or cuts it at a stop word.
func (sent *turn) echoes(reply *Reply) bool {
	if len(sent.calls) > 0 && len(reply.calls) > 0 {
		return slices.ContainsFunc(sent.calls, func(id string) bool { return slices.Contains(reply.calls, id) })
	}
	shorter := min(len(sent.text), len(reply.text))
	alike := sent.text[:shorter] == reply.text[:shorter]
	return alike && (sent.prompt == reply.prompt || sent.carriesOver(reply, shorter))
}

// carriesOver reports whether a turn is a reply that has lost the message which it answered, as to a summary.
// In doubt it is not: a link that is missed splits a trial, but a wrong one falsifies two.
func (sent *turn) carriesOver(reply *Reply, sharedBytes int) bool {
	if copiesExample := reply.saw(reply.text); copiesExample || sharedBytes == 0 {
		return false
	}
	isDistinct := sharedBytes >= distinctBytes || reply.awaits && sharedBytes >= openingBytes
	opensWindow := sent.prompt == 0 && sent.system == reply.system && sent.text == reply.text && reply.followers == 0
	return isDistinct || opensWindow
}

// fit ranks the replies that a turn echoes, by each of these in order: the same text, the same history,
// the messages that they share, the same system prompt, and no other request having gone on from it.
type fit [5]int

var perfect = fit{1, 1, 0, 1, 1}

func (sent *turn) fit(reply *Reply) (f fit) {
	sameText, sameHistory := strings.HasPrefix(sent.text, reply.text), sent.history == reply.history
	for i, holds := range []bool{sameText, sameHistory, false, sent.system == reply.system, reply.followers == 0} {
		if holds {
			f[i] = 1
		}
	}
	for i := 0; i < len(sent.before) && !sameHistory; i++ {
		if step := &sent.before[i]; step.Kind != record.System && reply.saw(step.Text) {
			f[2]++
		}
	}
	return f
}
