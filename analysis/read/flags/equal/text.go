package equal

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// rewrite replaces what a pattern matches.
type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

func rewrites(pairs ...string) (list []rewrite) {
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, rewrite{regexp.MustCompile(pair[0]), pair[1]})
	}
	return list
}

func apply(list []rewrite, text string) string {
	for _, r := range list {
		text = r.pattern.ReplaceAllString(text, r.with)
	}
	return strings.TrimSpace(text)
}

// commands are LaTeX's, and the signs that stand for them.
var commands = map[string]string{
	"cdot": "*", "times": "*", "div": "/", "pm": "±", "cup": "∪", "in": "=", "infty": "∞", "sqrt": "√", "circ": "°",
	"degree": "°", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "lt": "<", "gt": ">", "ne": "≠", "neq": "≠",
	"approx": "≈", "dfrac": `\frac`, "tfrac": `\frac`, "cfrac": `\frac`, "dbinom": `\binom`,
	"langle": "(", "rangle": ")",
	"pi": "π", "alpha": "α", "beta": "β", "gamma": "γ", "theta": "θ", "lambda": "λ",
	"mu": "μ", "phi": "φ", "omega": "ω",
	"emptyset": "∅", "varnothing": "∅", "left": "", "right": "", "displaystyle": "", "boxed": "", "quad": " ",
}

var (
	command = regexp.MustCompile(`\\\\|\\[a-zA-Z]+`)
	// Unicode's compatibility form would make 10² into 102, and 1½ into 11/2.
	raised = rewrites(`[⁻⁰¹²³⁴-⁹]+`, "^($0)", `[¼-¾⅐-⅞]`, " $0", `º`, "°")
	markup = rewrites(
		`\\(?:text(?:bf|it|rm|normal)?|math(?:rm|bf|it)|mbox|operatorname|boxed|fbox)\s*\{([^{}]*)\}`, " $1 ",
		`(\d)\*\*(\d)`, "$1^$2",
		`\\begin\{[pb]matrix\}`, "(", `\\end\{[pb]matrix\}`, ")", `\\\\\s*\)`, ")", `\\\\`, ",",
		`,\\!\s*|\{,\s*\}`, ",", `\\[,;: ]|~`, " ", `\\[!()\[\]]|\\?\p{Sc}|\*\*|\p{Cf}|`+"`", "", `\\([%{}&#_])`, "$1",
		`[\p{Pd}−]`, "-", `[×·⋅∗]`, "*", `[÷⁄]`, "/", `[‘’ʼ′]`, "'", `[“”«»]`, `"`,
		` !=`, " ≠", `<=`, "≤", `>=`, "≥", `\s+`, " ",
	)
)

// plain is a text without the markup of LaTeX and Markdown, and with one form of each sign.
func plain(text string) string {
	text = apply(markup, norm.NFKC.String(apply(raised, text)))
	return command.ReplaceAllStringFunc(text, func(name string) string {
		if sign, known := commands[name[1:]]; known {
			return sign
		}
		return name
	})
}

var (
	thousands = regexp.MustCompile(`[\d.]+(?:,\d+)+|[\d.]+(?: \d{3}\b)+`)
	interval  = regexp.MustCompile(`([(\[]-?[\d.]+),(\d{3}[)\]])`)
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}(?:[, ]\d{3})+$|^[1-9]\d?(?:,\d\d)+,\d{3}$`)
	notation  = rewrites(
		`^[\s"'*_]+|[\s"'*_.,;:。]+$`, "", `\^\s*\{?°\}?|°`, " degrees ", `(?i)\s*(?:%|\bper ?cent\b)`, "%",
		`(?i)\bsqrt`, "√", `\bpi\b`, "π", `(?i)\binf(?:inity)?\b`, "∞", `(?i)^(?:minus|negative) `, "-", `∈`, "=",
		`(\d) x (\d)`, "$1*$2", `(\d)(?:st|nd|rd|th)\b`, "$1", `\) ?U ?([(\[])`, ")∪$1",
		`,? +(?:and|or) +([^a-z ]|[a-z]\b[^ ]|[a-z] =)`, ",$1", `;`, ",", ` +`, " ", ` ?([=,]) ?`, "$1 ",
	)
)

// mathForm is the normal form of a number or a formula.
func mathForm(text string) string {
	text = interval.ReplaceAllString(strings.TrimSpace(plain(text)), "$1, $2")
	_, brackets := unwrap(strings.TrimRight(text, "."))
	isPair := brackets != "" && brackets != "{}" && !strings.Contains(text, ", ") // as (1,200) is
	text = thousands.ReplaceAllStringFunc(text, func(digits string) string {
		if isPair || !grouped.MatchString(digits) {
			return digits
		}
		return strings.NewReplacer(",", "", " ", "").Replace(digits)
	})
	return apply(notation, text)
}

var (
	// A word is a number, a run of letters, or a sign. Scripts without spaces have one for each character.
	word = regexp.MustCompile(`\d+(?:\.\d+)?|[\p{Han}\p{Hiragana}\p{Katakana}]|` +
		`[^\PL\p{Han}\p{Hiragana}\p{Katakana}](?:[^\PL\p{Han}\p{Hiragana}\p{Katakana}]|\pM)*|\S`)
	spelling = rewrites(
		`[\x{300}-\x{36F}]`, "", `([\pL\d])-(\pL)`, "$1 $2", `(\pL)-(\d\d)`, "$1 $2",
		`(\d),(\d{3})`, "$1$2", `&`, " and ",
		`([_^])\{(\w+)\}`, "$1$2", `(\d)(?:st|nd|rd|th)\b`, "$1",
		`^[\s"'*_]*(?:the|an?) +(\pL\pL)`, "$1", `^\*(.+)\*\.?$`, "$1",
	)
	unaccented = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")
)

// words are a text's, without letter case, accents, punctuation or a leading article.
func words(text string) []string {
	folded := apply(spelling, unaccented.Replace(cases.Fold().String(norm.NFD.String(plain(text)))))
	all := word.FindAllString(folded, -1)
	const punctuation = `.,;:!?"'_。、¿¡`
	list := slices.DeleteFunc(slices.Clone(all), func(w string) bool { return strings.Trim(w, punctuation) == "" })
	if len(list) == 0 {
		return all
	}
	if _, brackets := unwrap(strings.Join(list, "")); brackets != "" && hasWord(list) {
		return list[1 : len(list)-1]
	}
	return list
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWord(list []string) bool {
	return slices.ContainsFunc(list, func(w string) bool { return strings.ContainsFunc(w, isWordRune) })
}

// join keeps only numbers apart, so that U.S.A. is USA.
func join(list []string) string {
	var all strings.Builder
	for _, w := range list {
		all.WriteString(w)
		if unicode.IsDigit(rune(w[0])) {
			all.WriteByte(' ')
		}
	}
	return all.String()
}

// holds reports whether part's words stand together in whole.
func holds(whole, part []string) bool {
	return strings.Contains(" "+strings.Join(whole, " ")+" ", " "+strings.Join(part, " ")+" ")
}

// isVariant spots what may be the same answer: a plural, another spelling, a middle name or a date in another order.
func isVariant(given, want []string) bool {
	const mostWords, lettersPerEdit, mostEdits = 3, 5, 2
	if len(given) > mostWords || len(want) > mostWords || len(want) == 0 {
		return false
	}
	a, b := strings.TrimSuffix(join(given), "s"), strings.TrimSuffix(join(want), "s")
	hasAll := !slices.ContainsFunc(want, func(w string) bool { return !slices.Contains(given, w) })
	if strings.ContainsFunc(b, unicode.IsDigit) {
		return hasAll
	}
	isNear := len(a) <= Longest && levenshtein.ComputeDistance(a, b) <= min(mostEdits, len(b)/lettersPerEdit)
	return isNear || hasAll && len(given) > len(want) || slices.Contains(sameTruth, given[0]+" "+want[0])
}

var sameTruth = []string{"yes true", "true yes", "no false", "false no"}
