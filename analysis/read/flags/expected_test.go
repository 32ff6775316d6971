package flags_test

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/seeded"
)

func compare(t interface{ Fatal(...any) }, match, key, reply string) record.Answer {
	answer, _ := read(t, record.FlagSpec{Kind: "answer", Text: key, Match: match}, replied(reply))
	return answer
}

// Each line is a key and its replies, parted by " ¦ ". ⏎ is a line break.
var comparisons = map[record.Answer]string{
	record.Yes: `
] ) ¦ The answer is ] ) ¦ So the answer is ] ).
St. Lucia ¦ The answer is St. Lucia ¦ The answer is St. Lucia. It is an island. ¦ st lucia
(3, 8) ¦ The answer is (3, 8) ¦ \boxed{\left( 3,8 \right)} ¦ Answer: $(x, y) = (3, 8)$
3\sqrt{2} ¦ The answer is 3\sqrt{2} ¦ \boxed{\sqrt{18}} ¦ 3√2 ¦ Answer: 3*sqrt(2)
O'Hare ¦ O’Hare
Bogotá ¦ Bogota ¦ **Answer:** BOGOTA ¦ Bogotá. It lies high in the Andes.
['Oslo', 'Christiania'] ¦ Oslo ¦ <answer>Christiania</answer>
0.75 ¦ \frac34 ¦ 75% ¦ $\dfrac{3}{4}$ ¦ ¾ ¦ The final answer is $\boxed{3/4}$. I hope it is correct.
30000 ¦ 3 \times 10^{4} ¦ 3×10⁴ ¦ 30 thousand ¦ Answer: $30,000.00 ¦ \boxed{30,\!000}
-5 ¦ –5 ¦ -$5 ¦ Answer: x = -5 ¦ minus 5 ¦ Answer: -5°C
4800 ¦ 4 800 ¦ 4\,800 \text{ km} ¦ It holds 4,800 litres.
96 ¦ The answer is 96, since 96 / 8 = 12. ¦ The answer is 96! ¦ Answer: 96 (8 × 12) ¦ Ninety-six
96 ¦ \boxed{96}⏎This answer is 8 too many for one box.
24 ¦ #### 24⏎⏎Question: Tom has 9 bags of 5. How many?⏎#### 45 ¦ #### 24⏎Tom has 9 bags of 5. How many? 9*5=45⏎#### 45
24 ¦ 4 * 6 = <<4*6=24>>24⏎A: 24
no ¦ No, it is not. ¦ Answer: No. ¦ No. A whale is a mammal, and breathes air.
(B) ¦ So the answer is (B). ¦ Answer: B ¦ The answer is (B) Rome. ¦ \boxed{\text{(B)}}
The Beatles ¦ Beatles
\text{Evelyn} ¦ \boxed{Evelyn}
90^\circ ¦ \boxed{90} ¦ 90 degrees ¦ \boxed{90^{\circ}}
5.4 \text{ cents} ¦ \boxed{5.4}
864 \mbox{ inches}^2 ¦ \boxed{864}
10\% ¦ \boxed{10} ¦ 10 percent ¦ 0.1
1\frac{4}{5} ¦ \boxed{\frac{9}{5}} ¦ 1 4/5
x^2+2x+1 ¦ \boxed{(x+1)^2} ¦ Answer: 1 + 2x + x²
6 - 5i ¦ \boxed{-5i+6}
y = 2x + 3 ¦ \boxed{2x - y + 3 = 0} ¦ \boxed{y=3+2x}
x \in [-2,7] ¦ \boxed{[-2, 7]}
(-\infty, 2) \cup (3, \infty) ¦ \boxed{(3,+\infty)\cup(-\infty,2)}
1 \pm \sqrt{19} ¦ \boxed{1-\sqrt{19}, 1+\sqrt{19}}
1,-2 ¦ \boxed{1, -2} ¦ So $\boxed{1}$ and $\boxed{-2}$. ¦ Answer: x = -2 or x = 1
\begin{pmatrix} -1/3 & 0 \\ 2 & 1 \end{pmatrix} ¦ \boxed{\begin{bmatrix} -\frac13 & 0 \\ 2 & 1 \end{bmatrix}}
\frac{\sqrt{3}}{3} ¦ \boxed{\frac{1}{\sqrt3}} ¦ Answer:⏎\[⏎\frac{\sqrt{3}}{3}⏎\]
\cot x ¦ \boxed{\cot(x)}
52_8 ¦ \boxed{52_{8}}
\frac{1}{3} ¦ \boxed{0.\overline{3}}
p - q ¦ \boxed{-q+p}
(2,12) \cup (12,102) ¦ \boxed{(2, 12) \cup (12, 102)}
\{1\pm\sqrt{5},-2\} ¦ \boxed{-2, 1+\sqrt5, 1-\sqrt5}
15\mbox{ cm}^2 ¦ 15 cm² ¦ \boxed{15 \text{ square centimeters}}
18 ¦ {"answer": 18} ¦ I get 18. Hope this helps. ¦ 18⏎⏎She has 9 eggs at 2 each. ¦ In 2 steps, I get 18.
2\pi ¦ \boxed{2 \pi} ¦ Answer: 2π
Paris ¦ paris ¦ The answer is as follows:⏎⏎Paris ¦ Answer: Paris!
B ¦ b ¦ Answer: 'B' ¦ The answer is B!
yes ¦ YES
No ¦ NO ¦ no
Beatles ¦ the Beatles
UK ¦ the UK ¦ U.K.
dog ¦ A dog.
A minor ¦ Answer: A minor ¦ a minor
R-r ¦ \boxed{R - r} ¦ \boxed{-r+R}
n! ¦ \boxed{n!} ¦ Answer: n! ¦ The answer is $n!$.
f'(x) ¦ \boxed{f'(x)} ¦ Answer: f’(x) ¦ f′(x)
\binom{n}{2} ¦ \boxed{\frac{n!}{2(n-2)!}}
$5 ¦ Answer: 5 ¦ 5 dollars ¦ \boxed{\$5} ¦ Answer: $5$
0110 ¦ Answer: 0110`,
	record.No: `
17 ¦ \boxed{-17} ¦ \boxed{17\sqrt{3}} ¦ 17 million ¦ \boxed{17!} ¦ \boxed{\frac{17}{2}} ¦ 17^2 ¦ I cannot say.
17 ¦ 18 or 19
12 ¦ The answer is 96, since 96 / 8 = 12.
45 ¦ #### 24⏎⏎Q: Tom has 9 bags of 5. How many?⏎#### 45
] ) ¦ ) ¦ ] ) )
(3, 8) ¦ (8, 3) ¦ [3, 8) ¦ (3, 8, 1)
silent ¦ listen
2^{100} ¦ \boxed{2^{100}+1}
x+1 ¦ \boxed{x-1} ¦ \boxed{|x|+1}
01/02/2020 ¦ 02/04/2020
Paris ¦ Answer: Rome ¦ The answer is as follows:⏎⏎Answer: Rome ¦ The answer is Rome. It is in Italy.
no ¦ Answer: Yes. There is no doubt.
(A) ¦ The answer is (B) Rome. It is a city. ¦ Answer: (C) $\frac12$
3:30 PM ¦ Answer: 4:30 PM
1914-1918 ¦ Answer: 1939–1945`,
	record.Undecided: `
17 ¦ not 17 ¦ 17 or 18 ¦ <17 ¦ Answer: at least 17 ¦ \boxed{17} or \boxed{18} ¦ It is not \boxed{17} ¦ Is it 17?
17 ¦ 16-17 ¦ 17x ¦ The answer is 17. Wait, that is wrong. ¦ Answer: 17 (or maybe 18) ¦ 17 and a half
17 ¦ \boxed{x \le 17}
18 ¦ x != 18 ¦ The answer is 18. No, 19. ¦ I don't think the answer is 18. ¦ Answer: one in 18 ¦ 18 hours 30 minutes
1 ¦ One cannot say.
2.5 ¦ 2,5
July 20, 1969 ¦ 20 July 1969
York ¦ New York ¦ The answer is New York.
no ¦ I have no idea.
C ¦ C++
Barack Obama ¦ Obama
Paris ¦ Paris or Rome ¦ Answer: Paris, Texas ¦ Some say it is Paris. ¦ It is not Paris but Rome.
A ¦ That is a hard one.
5 ¦ Steps 3-5
\frac{1}{3} ¦ 0.333
5 cm ¦ 5 m ¦ 50 mm
12 Angry Men ¦ 12
1, 2, 3 ¦ 3, 2, 1
R-r ¦ \boxed{r-R}
n! ¦ \boxed{n} ¦ Answer: n ¦ \boxed{n!!}
n ¦ \boxed{n!} ¦ Answer: n!
f'(x) ¦ \boxed{f(x)}
y'' ¦ \boxed{y'}
2x+y' ¦ \boxed{2x+y}
$5 ¦ Answer: €5 ¦ 5 euros ¦ It costs £5. ¦ 5 EUR
Aa ¦ Answer: aa ¦ AA
AABB ¦ AaBb
Aabb ¦ aabb ¦ AABB
CO ¦ Answer: Co
A minor ¦ Answer: minor
Paris ¦ The answer is straightforward. The capital of France is Paris.
12 ¦ The answer is obtained by adding 5 and 7, which gives 12. ¦ It is found by doubling 6, which gives 12.
12 ¦ The answer is the sum of 5 and 7. ¦ The answer is found by doubling 6.
1914-1918 ¦ Answer: 1914–18
1969 ¦ Answer: nineteen sixty-nine ¦ MCMLXIX
1905 ¦ nineteen oh five
69 ¦ Answer: nineteen sixty-nine
twelve ¦ Answer: 12
3:4 ¦ \boxed{\frac34} ¦ \boxed{6:8}
\emptyset ¦ \boxed{\text{no solution}}
no solution ¦ \boxed{\emptyset}
3:30 PM ¦ Answer: 15:30`,
}

func TestWholeAnswersAreCompared(t *testing.T) {
	for want, table := range comparisons {
		for row := range strings.SplitSeq(strings.TrimSpace(table), "\n") {
			cells := strings.Split(strings.ReplaceAll(row, "⏎", "\n"), " ¦ ")
			matches := []string{"text", "number"}
			if strings.Trim(cells[0], "-.0123456789") != "" {
				matches = matches[:1]
			}
			for _, reply := range cells[1:] {
				for _, match := range matches {
					if got := compare(t, match, cells[0], reply); got != want {
						t.Errorf("%s %s against %q: got %v, want %v", match, cells[0], reply, got, want)
					}
				}
			}
		}
	}
}

func TestLeadingZerosMatterUnlessTheKeyIsANumber(t *testing.T) {
	for match, want := range map[string]record.Answer{"text": record.Undecided, "number": record.Yes} {
		for key, reply := range map[string]string{"0110": "Answer: 110", "73": `\boxed{073}`} {
			if got := compare(t, match, key, reply); got != want {
				t.Errorf("%s %s against %q: got %v, want %v", match, key, reply, got, want)
			}
		}
	}
}

func TestANumberIsItsValueInAnyNotation(t *testing.T) {
	written := func(t *rapid.T, n int) string {
		by := rapid.IntRange(2, 9).Draw(t, "by")
		return rapid.SampledFrom([]string{
			fmt.Sprint(n), fmt.Sprintf("%d.0", n), fmt.Sprintf(`\frac{%d}{%d}`, n*by, by),
			fmt.Sprintf("%d/%d", n*by, by),
			fmt.Sprintf(`%d \times 10^{-1}`, n*10), fmt.Sprintf(`%d \text{ km}`, n),
			fmt.Sprintf(`%d + \sqrt{%d}`, n-by, by*by),
		}).Draw(t, "notation")
	}
	frames := []string{"%s", `So \boxed{%s}.`, "Take 3 from 4.\nAnswer: %s", "The answer is $%s$, since 2 + 2 = 4."}
	seeded.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 99999).Draw(t, "n") * rapid.SampledFrom([]int{1, -1}).Draw(t, "sign")
		off := rapid.IntRange(0, 2).Draw(t, "off")
		key, reply := written(t, n), fmt.Sprintf(rapid.SampledFrom(frames).Draw(t, "frame"), written(t, n+off))
		if got := compare(t, "number", key, reply); got != record.YesIf(off == 0) {
			t.Fatalf("%s against %q: got %v", key, reply, got)
		}
	})
}

func TestAnyKeyIsItsOwnAnswer(t *testing.T) {
	piece := rapid.SampledFrom(strings.Fields(`1 20 0 x Oslo é + - / ^ ! , = ( ) [ ] | \pm \frac \sqrt {2} \log_ % \cup`))
	seeded.Check(t, func(t *rapid.T) {
		draw := func() string { return "3" + strings.Join(rapid.SliceOfN(piece, 0, 10).Draw(t, "pieces"), "") }
		for range 20 {
			key := draw()
			if got := compare(t, "text", key, `\boxed{`+key+`}`); got != record.Yes {
				t.Fatalf("%s: got %v", key, got)
			}
			compare(t, "text", key, draw())
		}
	})
}

var undecidedInManual = map[string]int{"bbh/boolean_expressions/cot": 4, "bbh/word_sorting/direct": 1}

// A third of each set, chosen by a hash of its name and line, was set aside while the rules were written.
func TestRealRepliesAreMarkedAsTheirPublishersMarkThem(t *testing.T) {
	file, err := os.Open("../../../../shared/transcripts/free-text.jsonl.gz")
	if err != nil {
		t.Skip("the practice transcripts are absent")
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	published := map[string]float64{}
	counts := map[string]map[record.Answer]int{}
	for line, decoder := 1, json.NewDecoder(unzipped); decoder.More(); line++ {
		var c struct {
			Set, Match, Key, Reply string
			Right                  *bool
			Accuracy               float64 `json:"set_accuracy"`
		}
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		aside := sha256.Sum256(fmt.Appendf(nil, "%s/%d", c.Set, line))[0]%3 == 0
		got := compare(t, c.Match, c.Key, c.Reply)
		if c.Right == nil {
			published[c.Set] = c.Accuracy
		} else if got != record.YesIf(*c.Right) {
			t.Errorf("line %d: got %v", line, got)
		}
		for _, name := range []string{c.Set, fmt.Sprint(c.Set, ", set aside: ", aside)} {
			if counts[name] == nil {
				counts[name] = map[record.Answer]int{}
			}
			counts[name][got]++
		}
	}
	for name, n := range counts {
		t.Log(name, n)
		if _, known := published[name]; known && n[record.Undecided] != undecidedInManual[name] {
			t.Errorf("%s: %d are undecided, and docs/flags.md says otherwise", name, n[record.Undecided])
		}
		accuracy := 100 * float64(n[record.Yes]) / float64(n[record.Yes]+n[record.No]+n[record.Undecided])
		if want, known := published[name]; known && math.Abs(accuracy-want) > 1 {
			t.Errorf("%s: %.1f%% are right, and %.1f%% were published", name, accuracy, want)
		}
	}
}
