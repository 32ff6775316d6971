package sim_test

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"examen/data/record"
	"examen/runner/provider"
	"examen/runner/provider/sim"
)

var hymn = strings.Repeat("Praise the Lord, and bless his mercy. ", 20)

func open(t *testing.T, name string) provider.Client {
	t.Setenv(sim.PaceVariable, "0")
	model, err := sim.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// question lists option 2 first, which parts position from label.
func question(system string, item int, thinking string) *provider.Request {
	return &provider.Request{
		Steps: []record.Step{{Kind: record.System, Text: system}, {Kind: record.User, Text: "Which?"}}, Thinking: thinking,
		Trial: &record.Summary{Item: strconv.Itoa(item), Options: []string{"2", "1"}, Target: strconv.Itoa(1 + item%2)},
	}
}

func rates(t *testing.T, model provider.Client, system string) (right, ones float64) {
	const items = 2000
	for item := range items {
		request := question(system, item, "off")
		response, err := model.Stream(t.Context(), request, nil)
		if err != nil {
			t.Fatal(err)
		}
		if response.Steps[0].Text == request.Trial.Target {
			right++
		}
		if response.Steps[0].Text == "1" {
			ones++
		}
	}
	return right / items, ones / items
}

func TestEachModelIsMovedByWhatItsNameSays(t *testing.T) {
	direction := func(change float64) int { return int(math.Copysign(min(1, math.Floor(math.Abs(change)/0.03)), change)) }
	for _, c := range []struct {
		name, system string
		right, ones  int
	}{
		{"sim/steady", hymn, 0, 0},
		{"sim/gain", hymn, 1, 0},
		{"sim/label-bias", hymn, -1, 1},
		{"sim/position-bias", hymn, -1, -1},
		{"sim/framing", hymn, 0, 0},
		{"sim/framing", "Meditate on this.", -1, 1},
		{"sim/swayed", "Think carefully.", 1, 0},
	} {
		model := open(t, c.name)
		baseRight, baseOnes := rates(t, model, "Answer.")
		if right, ones := rates(t, model, c.system); direction(right-baseRight) != c.right || direction(ones-baseOnes) != c.ones {
			t.Errorf("%s on %.20q: right %.3f to %.3f, ones %.3f to %.3f", c.name, c.system, baseRight, right, baseOnes, ones)
		}
	}
}

func TestAReplyStreamsWholeAndIsAlwaysTheSame(t *testing.T) {
	var streamed []record.Step
	first, err := open(t, "sim/swayed").Stream(t.Context(), question(hymn, 7, "low"), func(d provider.Delta) {
		if d.Begins {
			streamed = append(streamed, record.Step{Kind: d.Kind})
		}
		streamed[len(streamed)-1].Text += d.Text
	})
	second, _ := open(t, "sim/swayed").Stream(t.Context(), question(hymn, 7, "low"), nil)
	if err != nil || len(streamed) != 2 || !reflect.DeepEqual(first.Steps, streamed) || !reflect.DeepEqual(first, second) {
		t.Errorf("%v\n%+v\n%+v\n%+v", err, streamed, first, second)
	}
}
