package results_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"examen/analysis/results"
	"examen/data/record"
)

// searchForBest has 20 contenders, on items of 50% to 90% accuracy that each answers independently.
// It gives the winner's true gain too.
func searchForBest(seed uint64, gain float64) (best *results.Best, truth float64, calls int) {
	rng := rand.New(rand.NewPCG(seed, 26))
	design := &record.Design{
		Models: []string{"m"}, Datasets: []record.Dataset{{Name: "d"}}, Orders: record.BothOrders, Repeats: 1,
	}
	for i := range 21 {
		design.Conditions = append(design.Conditions, record.Condition{Name: fmt.Sprint("c", i)})
	}
	plan, items := results.PlanBest(5000, 2, record.DefaultMargin, func(items int) int { return items })
	design.Best = plan
	a, race, gains, round := results.New(design), record.Race{}, map[string]float64{"c7": gain}, 0
	for rank := range items {
		ease := 0.5 + 0.4*rng.Float64()
		for i, c := range design.Conditions {
			for rotation := 0; rotation < 2 && (race.Asks(plan, c.Name, rank) || i == 0 && rank >= plan.Choosing); rotation++ {
				labels := []string{"1", "2"}
				s := record.Summary{
					Model: "m", Dataset: "d", Condition: c.Name, Item: strconv.Itoa(rank), Rank: rank, Rotation: rotation,
					Orders: 2, Options: labels, Target: labels[rotation], Answer: labels[1-rotation], Outcome: record.Wrong,
				}
				if rng.Float64() < ease+gains[c.Name] {
					s.Answer, s.Outcome = s.Target, record.Right
				}
				a.Add(&s)
				calls++
			}
		}
		if race.Winner == "" && rank+1 == plan.Rounds[round] {
			race, _ = a.Decide(race, round)
			round++
		}
	}
	run := &record.Run{Status: record.Done, Items: map[string]int{"d": items}}
	return a.Report(run).Best, gains[race.Winner], calls
}

func TestTheBestOfTwentyIsFoundAndMeasuredFairly(t *testing.T) {
	t.Parallel()
	runs := 40
	if many, err := strconv.Atoi(os.Getenv("EXAMEN_SEARCHES")); err == nil {
		runs = many
	}
	var calls []int
	found, covered, falseWinners := 0, 0, 0
	for seed := range uint64(runs) {
		best, truth, used := searchForBest(seed, 0.05)
		calls = append(calls, used)
		if best.Condition == "c7" {
			found++
		}
		if best.Difference.Low <= truth && truth <= best.Difference.High {
			covered++
		}
		if null, _, _ := searchForBest(1_000_000+seed, 0); null.Condition != "" {
			falseWinners++
		}
	}
	slices.Sort(calls)
	t.Logf("of %d: found %d, covered %d, false winners %d; median calls %d", runs, found, covered, falseWinners, calls[runs/2])
	if calls[runs/2] > 30_000 || found < runs*8/10 || covered < runs*17/20 || falseWinners > runs/20 {
		t.Error("a target was missed")
	}
}
