package equal

import (
	"hash/crc32"
	"math"
	"math/big"
	"math/cmplx"
	"regexp"
	"strings"
)

// value is what an expression comes to at a few fixed values of its variables.
// Formulas that agree at all of them are taken to be the same.
type value struct {
	at    [3]complex128
	exact *big.Rat // nil unless it is known to be rational
}

func constant(z complex128) value { return value{at: [3]complex128{z, z, z}} }

func rational(r *big.Rat) value {
	f, _ := r.Float64()
	v := constant(complex(f, 0))
	v.exact = r
	return v
}

func numeral(digits string) value {
	if r, ok := new(big.Rat).SetString(digits); ok {
		return rational(r)
	}
	return constant(cmplx.NaN())
}

// variable is negative at one point, which tells x from |x|.
func variable(name string) (v value) {
	for i, sign := range []float64{1, -1, 1} {
		hash := crc32.ChecksumIEEE([]byte(strings.Repeat(name, i+2)))
		v.at[i] = complex(sign*(1+math.Mod(math.Sqrt(float64(hash)), 1)), 0)
	}
	return v
}

func near(a, b complex128) bool {
	const tolerance = 1e-12
	return a == b || cmplx.Abs(a-b) <= tolerance*min(cmplx.Abs(a), cmplx.Abs(b))
}

func (v value) isConstant() bool { return near(v.at[0], v.at[1]) && near(v.at[0], v.at[2]) }

func (v value) equals(w value) bool {
	if v.exact != nil && w.exact != nil {
		return v.exact.Cmp(w.exact) == 0
	}
	return near(v.at[0], w.at[0]) && near(v.at[1], w.at[1]) && near(v.at[2], w.at[2])
}

// mostBits bounds an exact power.
const mostBits = 1 << 14

func (v value) apply(operator byte, w value) value {
	if a, b := v.exact, w.exact; a != nil && b != nil {
		power, _ := b.Float64()
		switch r := new(big.Rat); {
		case operator == '+':
			return rational(r.Add(a, b))
		case operator == '*':
			return rational(r.Mul(a, b))
		case operator == '/' && b.Sign() != 0:
			return rational(r.Quo(a, b))
		case operator == '^' && b.IsInt() && a.Sign() != 0 && math.Abs(power)*float64(bits(a)) < mostBits:
			n := new(big.Int).Abs(b.Num())
			if r.SetFrac(new(big.Int).Exp(a.Num(), n, nil), new(big.Int).Exp(a.Denom(), n, nil)); power < 0 {
				r.Inv(r)
			}
			return rational(r)
		}
	}
	var result value
	for i, a := range v.at {
		switch b := w.at[i]; operator {
		case '+':
			result.at[i] = a + b
		case '*':
			result.at[i] = a * b
		case '/':
			result.at[i] = a / b
		default:
			result.at[i] = power(a, b)
		}
	}
	return result
}

func bits(r *big.Rat) int { return r.Num().BitLen() + r.Denom().BitLen() }

// power takes the real root of a negative number where there is one, as in the cube root of -8.
func power(a, b complex128) complex128 {
	isOddRoot := math.Abs(math.Mod(1/real(b), 2)) == 1 && math.Abs(real(b)) < 1
	switch {
	case cmplx.IsNaN(a) || cmplx.IsNaN(b):
		return cmplx.NaN()
	case imag(a) != 0:
		return cmplx.Pow(a, b)
	case real(a) < 0 && isOddRoot:
		return -power(-a, b)
	}
	return cmplx.Pow(complex(real(a), 0), b) // an imaginary part of -0 would give the other root
}

func (v value) through(f func(complex128) complex128) value {
	return value{at: [3]complex128{f(v.at[0]), f(v.at[1]), f(v.at[2])}}
}

func (v value) negated() value { return v.apply('*', numeral("-1")) }

func (v value) factorial() value {
	const largest = 1000
	if n := real(v.at[0]); v.exact != nil && v.exact.IsInt() && 0 <= n && n <= largest {
		return rational(new(big.Rat).SetInt(new(big.Int).MulRange(1, int64(n))))
	}
	return v.through(func(z complex128) complex128 { return complex(math.Gamma(real(z)+1), 0) })
}

var (
	functions = map[string]func(complex128) complex128{
		"sin": cmplx.Sin, "cos": cmplx.Cos, "tan": cmplx.Tan, "cot": cmplx.Cot, "exp": cmplx.Exp,
		"arcsin": cmplx.Asin, "arccos": cmplx.Acos, "arctan": cmplx.Atan, "ln": cmplx.Log, "log": cmplx.Log10,
		"sec": func(z complex128) complex128 { return 1 / cmplx.Cos(z) },
		"csc": func(z complex128) complex128 { return 1 / cmplx.Sin(z) },
	}
	// Infinity is a number that no answer has, so that it can take a sign.
	constants = map[string]complex128{"π": math.Pi, "e": math.E, "i": 1i, "∞": math.Pi * 1e200}

	numeralAt  = regexp.MustCompile(`^(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3}\b)?`)
	mixedAt    = regexp.MustCompile(`^(\d+)(?: (\d+)/(\d+)| ?\\frac ?\{(\d+)\}\{(\d+)\}| ?\\frac ?(\d) ?(\d))`)
	repeatsAt  = regexp.MustCompile(`^(\d*\.(\d*))\\overline\{?(\d+)\}?`)
	functionAt = regexp.MustCompile(`^\\?((?:arc)?(?:sin|cos|tan)|cot|sec|csc|exp|ln|log)(?:\b|[_\d])`)
	variableAt = regexp.MustCompile(`^[a-zA-Zα-ω∞](?:_\{?(\w+)\}?)?`)
	wordAt     = regexp.MustCompile(`^(?:[a-zA-Z]{3}|(?:[kcm][mgl]|in|ft|lb|oz|hr|or|to|is|of|at|no|[ap]m)\b)`)
)

// parser works an expression out as it reads it.
type parser struct {
	rest   string
	failed bool
	inBars bool
}

// evaluate reads all of an expression that is in its normal form.
func evaluate(text string) (value, bool) {
	p := parser{rest: text}
	v := p.sum()
	overflows := v.exact == nil && (cmplx.IsNaN(v.at[0]) || cmplx.IsInf(v.at[0]))
	return v, !p.failed && p.rest == "" && !overflows
}

func (p *parser) take(sign string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " "), sign)
	return found
}

func (p *parser) match(pattern *regexp.Regexp) []string {
	groups := pattern.FindStringSubmatch(p.rest)
	if groups != nil {
		p.rest = p.rest[len(groups[0]):]
	}
	return groups
}

func (p *parser) sum() value {
	v := p.product()
	for !p.failed && (p.take("+") || strings.HasPrefix(p.rest, "-")) {
		v = v.apply('+', p.product())
	}
	return v
}

func (p *parser) product() value {
	v := p.factor()
	for !p.failed {
		switch {
		case p.take("*"):
			v = v.apply('*', p.factor())
		case p.take("/"):
			v = v.apply('/', p.factor())
		case p.endsProduct():
			return v
		default:
			v = v.apply('*', p.factor())
		}
	}
	return v
}

// endsProduct holds at a numeral too, since two side by side are no product.
func (p *parser) endsProduct() bool {
	return p.rest == "" || strings.ContainsAny(p.rest[:1], "+-)]}.0123456789") || p.inBars && p.rest[0] == '|'
}

func (p *parser) factor() value {
	if p.take("-") {
		return p.factor().negated()
	}
	p.take("+")
	v := p.atom()
	if p.take("!") {
		v = v.factorial()
	}
	if p.take("^") {
		return v.apply('^', p.factor())
	}
	return v
}

// argument may be one digit, as in \frac34.
func (p *parser) argument() value {
	if p.take(""); p.rest != "" && '0' <= p.rest[0] && p.rest[0] <= '9' {
		digit := p.rest[:1]
		p.rest = p.rest[1:]
		return numeral(digit)
	}
	return p.atom()
}

func (p *parser) until(closer string) value {
	outer := p.inBars
	p.inBars = closer == "|"
	v := p.sum()
	p.inBars, p.failed = outer, p.failed || !p.take(closer)
	return v
}

func (p *parser) atom() value {
	switch {
	case p.failed:
		return value{}
	case p.take("("):
		return p.until(")")
	case p.take("{"):
		return p.until("}")
	case p.take("|"):
		return p.until("|").through(func(z complex128) complex128 { return complex(cmplx.Abs(z), 0) })
	case p.take(`\frac`):
		return p.argument().apply('/', p.argument())
	case p.take(`\binom`):
		n, k := p.argument(), p.argument()
		return n.factorial().apply('/', k.factorial().apply('*', n.apply('+', k.negated()).factorial()))
	case p.take("√["):
		exponent := numeral("1").apply('/', p.until("]"))
		return p.atom().apply('^', exponent)
	case p.take("√"):
		return p.atom().apply('^', numeral("0.5"))
	}
	if v, found := p.number(); found {
		return v
	}
	return p.named()
}

func (p *parser) number() (value, bool) {
	if m := p.match(mixedAt); m != nil {
		return numeral(m[1]).apply('+', numeral(m[2]+m[4]+m[6]).apply('/', numeral(m[3]+m[5]+m[7]))), true
	}
	if m := p.match(repeatsAt); m != nil {
		below := strings.Repeat("9", len(m[3])) + strings.Repeat("0", len(m[2]))
		return numeral("0"+m[1]).apply('+', numeral(m[3]).apply('/', numeral(below))), true
	}
	if m := p.match(numeralAt); m != nil {
		return numeral(m[0]), true
	}
	return value{}, false
}

func (p *parser) named() value {
	if m := functionAt.FindStringSubmatchIndex(p.rest); m != nil {
		f := functions[p.rest[m[2]:m[3]]]
		p.rest = p.rest[m[3]:]
		return p.call(f)
	}
	isWord := wordAt.MatchString(p.rest)
	m := p.match(variableAt)
	if isWord || m == nil {
		p.failed = true
		return value{}
	}
	if z, known := constants[m[0]]; known {
		return constant(z)
	}
	name, _, _ := strings.Cut(m[0], "_")
	return variable(name + m[1])
}

// call reads what follows a function's name, as in \log_2 8, \sin^2(x) or \cos 2x.
func (p *parser) call(f func(complex128) complex128) value {
	divisor, exponent := numeral("1"), numeral("1")
	if p.take("_") {
		divisor = p.argument().through(f)
	}
	if p.take("^") {
		exponent = p.argument()
	}
	p.failed = p.failed || real(exponent.at[0]) < 0 // which may mean the inverse
	p.take("")
	bracketed := strings.HasPrefix(p.rest, "(")
	v := p.atom()
	for !bracketed && !p.failed && variableAt.MatchString(p.rest) {
		v = v.apply('*', p.factor())
	}
	return v.through(f).apply('/', divisor).apply('^', exponent)
}
