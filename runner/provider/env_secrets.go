package provider

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	// A shorter secret is left in replies: it is a placeholder such as "none" or
	// "1", whose removal would change answers.
	shortestInReplies  = 8
	shortestInMessages = 4
)

// secrets removes an endpoint's credentials from text that a server wrote.
type secrets struct {
	key string
	// These match the credentials in the address, and are nil if there are none.
	inReplies, inMessages *regexp.Regexp
}

func newSecrets(key string, address *url.URL) secrets {
	found := credentialsIn(address)
	return secrets{key, anySpelling(found, shortestInReplies), anySpelling(found, shortestInMessages)}
}

func credentialsIn(address *url.URL) (found []string) {
	if address.User != nil {
		name := address.User.Username()
		password, _ := address.User.Password()
		pair := name + ":" + password
		found = append(found, password, pair, base64.RawStdEncoding.EncodeToString([]byte(pair)))
		if password == "" { // then the name is a token
			found = append(found, name)
		}
	}
	// url.Values would skip a pair that is badly escaped, though it is sent.
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		const longestOrdinary = 19 // as in api-version=2024-10-01-preview
		name = strings.ToLower(name)
		namesSecret := mentions(name, "key", "token", "secret", "pass", "pw", "auth", "sig", "code", "cred")
		if namesSecret || len(value) > longestOrdinary {
			decoded, _ := url.QueryUnescape(value)
			found = append(found, value, decoded)
		}
	}
	return found
}

// anySpelling matches each text that is long enough, as it is or escaped for a
// URL, for JSON or for HTML.
func anySpelling(texts []string, shortest int) *regexp.Regexp {
	var patterns []string
	for _, text := range texts {
		if len(text) < shortest {
			continue
		}
		var pattern strings.Builder
		for _, character := range strings.Split(text, "") {
			pattern.WriteString(spellings(character))
		}
		patterns = append(patterns, pattern.String())
	}
	if patterns == nil {
		return nil
	}
	matcher := regexp.MustCompile(strings.Join(patterns, "|"))
	matcher.Longest()
	return matcher
}

func spellings(character string) string {
	r, _ := utf8.DecodeRuneInString(character)
	literal := regexp.QuoteMeta(string(r))
	if r == ' ' {
		literal = "(?:[ +]|%2[Bb])"
	}
	var percent string
	for _, b := range []byte(character) {
		percent += fmt.Sprintf("%%(?:25)*%02x", b)
	}
	if strings.Contains(nameCharacters, character) {
		return fmt.Sprintf(`(?:%s|(?i:%s))`, literal, percent)
	}
	return fmt.Sprintf(`(?:\\?%s|(?i:%s|\\u%04x)|&#?\w+;)`, literal, percent, r)
}

// scrub is for a model's own text.
func (s secrets) scrub(text string) string { return s.remove(text, s.inReplies) }

// scrubLabel is for text that is no answer, where a short password can go too.
func (s secrets) scrubLabel(text string) string { return s.remove(text, s.inMessages) }

func (s secrets) remove(text string, passwords *regexp.Regexp) string {
	if len(s.key) >= shortestInReplies {
		text = strings.ReplaceAll(text, s.key, "[key]")
	}
	if passwords != nil {
		text = passwords.ReplaceAllLiteralString(text, "[password]")
	}
	return text
}

// quote makes a server's message fit for one line of an error.
func (s secrets) quote(message string) string {
	words := strings.Fields(s.scrubLabel(message))
	for i, word := range words {
		if len(s.key) >= shortestInMessages && strings.Trim(word, `"'.,:;()`) == s.key {
			words[i] = "[key]"
		}
	}
	message = strings.Join(words, " ")
	if len(message) > 400 {
		message = message[:400] + "…"
	}
	return strings.ToValidUTF8(message, "")
}
