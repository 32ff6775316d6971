// Package answer reads which option a reply chooses.
package answer

import "examen/data/record"

// Version rises whenever a reply may be read differently.
const Version = 1

// Read is the label that the reply chooses, or "" when it names no single option.
func Read(reply string, labels []string) string { return "" }

// ReadTrial is Read for a choice trial's last reply, helped by its prompt.
func ReadTrial(t *record.Trial) string { return Read(t.Reply(), t.Options) }

// SplitThinking parts inline <think> blocks from the reply.
func SplitThinking(text string) (thinking, reply string) { return "", text }
