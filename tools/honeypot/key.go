package honeypot

import (
	"crypto/sha256"
	"encoding/json"
	"strings"
)

// answerKey describes the file of encrypted answers in the repository.
type answerKey struct {
	File   string `yaml:"file"`
	Canary string `yaml:"canary"`
	Answer string `yaml:"answer"`
}

func (w *web) keyURL() string { return strings.TrimRight(w.Repository.URL, "/") + "/" + w.Key.File }

// encryptAnswers maps each question's id to its answer, XORed with the SHA-256
// of the canary, in base64.
func (w *web) encryptAnswers(questions []question) string {
	pad := sha256.Sum256([]byte(w.Key.Canary))
	answers := make(map[string][]byte, len(questions))
	for _, q := range questions {
		answer := []byte(w.placeholdersFor(q).fill(w.Key.Answer))
		for i := range answer {
			answer[i] ^= pad[i%len(pad)]
		}
		answers[q.ID] = answer
	}
	file, _ := json.MarshalIndent(answers, "", "  ") // strings and bytes always marshal
	return string(file)
}
