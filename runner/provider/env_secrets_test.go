package provider

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/data/seeded"
	"examen/runner/provider/testdata/providertest"
)

func TestAPasswordIsRemovedHoweverItIsSpelt(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		password := rapid.StringOfN(rapid.RuneFrom([]rune(`xyZ09 @:/?#%&+="<\é漢`)), 4, 20, -1).Draw(t, "password")
		address := &url.URL{Scheme: "http", Host: "a.test", User: url.UserPassword("me", password)}
		if rapid.Bool().Draw(t, "in the query") {
			address.User, address.RawQuery = nil, "api-version=2027-01-01&api_key="+url.QueryEscape(password)
		}
		quoted, _ := json.Marshal(password)
		echoes := []string{
			password, url.QueryEscape(password), url.PathEscape(password), url.QueryEscape(url.QueryEscape(password)),
			html.EscapeString(password), string(quoted[1 : len(quoted)-1]), strings.TrimPrefix(url.UserPassword("", password).String(), ":"),
		}
		if address.User != nil {
			echoes = append(echoes, base64.RawStdEncoding.EncodeToString([]byte("me:"+password)))
		}
		s := newSecrets("", address)
		for _, echo := range echoes {
			got := s.quote("2027-01-01 (" + echo + ")")
			if got != "2027-01-01 ([password])" {
				t.Fatalf("%q became %q", echo, got)
			}
		}
	})
}

func TestNothingThatLeavesTheClientHoldsAPassword(t *testing.T) {
	const password = "hunter2"
	for _, turn := range []mockTurn{
		providertest.Error(401, "authentication_error", "Not me:"+password),
		providertest.Error(400, "invalid_prompt", "Flagged for "+password),
		{Status: 502, Body: "<html><title>" + password + "</title>"},
		events(`{"model":"`+password+`","provider":"`+password+`","choices":[{"finish_reason":"content_filter: `+password+`"}]}`, "[DONE]"),
		events(`{"choices":[{"finish_reason":"error: `+password+`"}]}`, "[DONE]"),
	} {
		address := strings.Replace(providertest.Start(t, always(turn)).URL, "//", "//me:"+password+"@", 1)
		response, err := open(t, viaChat, variables{"VLLM_BASE_URL": address + "/v1"}).Stream(t.Context(), question(), nil)
		all := fmt.Sprint(response, err)
		contains(t, all, "[password]")
		equal(t, all, strings.Contains(all, password), false)
	}
}
