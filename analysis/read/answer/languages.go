package answer

import (
	"strings"

	"examen/analysis/read/answer/prose"
)

// These are the roles that a word may have in giving an answer.
const (
	answer = iota // "answer", and "correct"
	choose
	link   // "is", and what else may stand between those words and a label
	reason // "because"
	deny   // "not" and "wrong"
	unsure // "if" and "maybe"
	join   // "or" and "and"
	wait
	roles
)

// language is a few words for each role, parted by commas.
// No word may be common in English with another sense.
type language [roles]string

var languages = []language{
	{ // Chinese
		answer: "答案, 正确, 正確, 正解, 答", choose: "选, 選, 选择, 選擇, 我认为, 我認為",
		link: "是, 为, 為, 应, 應, 应该, 應該, 就, 的, 选项, 選項, 项, 即, 场景, 情景", reason: "因为, 因為",
		deny: "不, 没, 沒, 非, 错, 錯, 误, 誤, 排除, 无法, 無法, 别, 勿, 未", unsure: "如果, 若, 假如, 假设, 可能, 也许, 或许, 是否, 吗, 嗎, 有人, 很多人",
		join: "或, 或者, 和, 与, 與, 及, 还是", wait: "等等, 不对, 不對, 更正, 抱歉, 等一下",
	},
	{ // Japanese
		answer: "答え, 回答, 解答, 正答, 正しい", choose: "選び, 選ぶ, 選択し",
		link: "は, が, を, です, だ, である, でしょう, になります, となります, だと思います, の, 選択肢, 番", reason: "なぜなら",
		deny: "ない, ません, 間違, 違い, なく", unsure: "もし, かも, なら, ですか",
		join: "か, または, と", wait: "いや, 待って, 訂正",
	},
	{ // Korean
		answer: "정답, 답, 답변", choose: "선택",
		link: "은, 는, 이, 가, 을, 를, 입니다, 이다, 이에요, 예요, 번", reason: "왜냐하면",
		deny: "아니, 아닙, 아닌, 않, 오답, 틀", unsure: "만약, 아마",
		join: "또는, 와, 과", wait: "잠깐",
	},
	{ // Spanish
		answer: "respuesta, correcta, correcto", choose: "elijo, elegiría, escojo",
		link: "es, sería, será, la, el, opción, letra, alternativa", reason: "porque, ya que, pues",
		deny: "incorrecta, incorrecto, falsa, errónea, tampoco", unsure: "si, quizás, quizá, tal vez",
		join: "o, y", wait: "espera, perdón",
	},
	{ // Portuguese
		answer: "resposta, correta, correto, certa, gabarito", choose: "escolho, escolheria",
		link: "é, seria, está, a, opção", reason: "pois",
		deny: "não, incorreta, errada", unsure: "se, talvez",
		join: "ou, e", wait: "espere",
	},
	{ // French
		answer: "réponse, correcte, est correct", choose: "choisis, choisirais",
		link: "est, serait, donc, l'option, le, bonne, lettre, c'est", reason: "parce que",
		deny: "pas, mauvaise, fausse, incorrecte", unsure: "peut être",
		join: "et", wait: "attendez",
	},
	{ // Italian
		answer: "risposta, corretta, giusta, esatta", choose: "scelgo",
		link: "è, sarebbe, l'opzione, opzione", reason: "perché",
		deny: "non, sbagliata, errata", unsure: "forse",
		join: "oppure", wait: "aspetta",
	},
	{ // German
		answer: "antwort, lösung, richtig, richtige, korrekt, korrekte", choose: "wähle",
		link: "ist, lautet, wäre, also, daher, somit, die", reason: "weil, denn, da",
		deny: "nicht, kein, keine, falsch, falsche", unsure: "wenn, vielleicht",
		join: "oder, und", wait: "warte",
	},
	{ // Dutch
		answer: "antwoord, juist, juiste", choose: "kies, kies voor",
		link: "is, dus, optie, het", reason: "omdat",
		deny: "niet, geen, fout, onjuist, foute", unsure: "als, misschien",
		join: "en", wait: "wacht",
	},
	{ // Swedish, Norwegian, Danish
		answer: "svar, svaret, rätt, riktig, rigtige", choose: "väljer, velger, vælger",
		link: "är, er, alternativ", reason: "eftersom, fordi",
		deny: "inte, ikke, fel, feil, forkert", unsure: "hvis, om, kanske, kanskje",
		join: "eller, och, og", wait: "vänta",
	},
	{ // Finnish
		answer: "vastaus, oikea", choose: "valitsen",
		link: "on, vaihtoehto", reason: "koska",
		deny: "ei, väärä, väärin", unsure: "jos, ehkä",
		join: "tai, ja", wait: "odota",
	},
	{ // Polish
		answer: "odpowiedź, odpowiedzią, poprawna, prawidłowa", choose: "wybieram",
		link: "to, jest, brzmi, opcja", reason: "ponieważ",
		deny: "nie, błędna, niepoprawna, nieprawidłowa", unsure: "jeśli, może",
		join: "lub, albo", wait: "czekaj",
	},
	{ // Czech, Slovak
		answer: "odpověď, správná, odpoveď", choose: "volím",
		link: "je, možnost", reason: "protože",
		deny: "není, ne, špatná, nesprávná", unsure: "pokud, možná",
		join: "nebo", wait: "počkat",
	},
	{ // Romanian
		answer: "răspuns, răspunsul, corect, corectă", choose: "aleg",
		link: "este, varianta", reason: "deoarece",
		deny: "nu, greșit, incorect", unsure: "dacă, poate",
		join: "sau, și", wait: "stai",
	},
	{ // Hungarian
		answer: "válasz, helyes", choose: "választom",
		link: "az", reason: "mert",
		deny: "nem, helytelen, rossz", unsure: "talán",
		join: "vagy, és", wait: "várj",
	},
	{ // Greek
		answer: "απάντηση, σωστή, σωστό", choose: "επιλέγω",
		link: "είναι, η, το, επιλογή", reason: "επειδή, γιατί",
		deny: "δεν, όχι, λάθος", unsure: "αν, ίσως",
		join: "ή, και", wait: "περίμενε",
	},
	{ // Russian
		answer: "ответ, ответом, правильный, верный, верен, правильно", choose: "выбираю, выберу",
		link: "это, будет, является, вариант", reason: "потому что, так как",
		deny: "не, нет, неверный, неправильный, неверен, неверно", unsure: "если, возможно, может быть",
		join: "или, и, либо", wait: "стоп, подождите",
	},
	{ // Ukrainian
		answer: "відповідь, правильна, правильний", choose: "обираю, вибираю",
		link: "це, є, варіант", reason: "тому що",
		deny: "ні, неправильна", unsure: "якщо, можливо",
		join: "або, і, та", wait: "зачекайте",
	},
	{ // Turkish
		answer: "cevap, yanıt, doğru, doğrudur", choose: "seçiyorum",
		link: "dir, dır, dur, tir, seçenek, seçeneği, seçeneğidir, şıkkı, şıkkıdır", reason: "çünkü",
		deny: "değil, değildir, yanlış, yanlıştır", unsure: "eğer, belki",
		join: "veya, ve", wait: "bekle",
	},
	{ // Arabic
		answer: "الإجابة, الاجابة, الجواب, الصحيحة, الصحيح", choose: "أختار",
		link: "هي, هو, الخيار", reason: "لأن",
		deny: "ليس, ليست, لا, غير, خاطئة, الخاطئة, خطأ", unsure: "إذا, ربما",
		join: "أو, و", wait: "انتظر",
	},
	{ // Persian
		answer: "پاسخ, جواب, صحیح, درست", choose: "انتخاب",
		link: "است, گزینه, را", reason: "زیرا, چون",
		deny: "نیست, نادرست, غلط, اشتباه", unsure: "اگر, شاید",
		join: "یا", wait: "صبر کنید",
	},
	{ // Urdu
		answer: "جواب", choose: "منتخب",
		link: "ہے", reason: "کیونکہ",
		deny: "نہیں", unsure: "اگر",
		join: "اور", wait: "رکیں",
	},
	{ // Hebrew
		answer: "התשובה, תשובה, הנכונה, נכונה", choose: "בוחר",
		link: "היא, אפשרות", reason: "כי",
		deny: "לא, אינה, שגויה, השגויה", unsure: "אם, אולי",
		join: "או", wait: "רגע",
	},
	{ // Hindi
		answer: "उत्तर, जवाब, सही", choose: "चुनता",
		link: "है, होगा, विकल्प", reason: "क्योंकि",
		deny: "नहीं, गलत, ग़लत", unsure: "अगर, यदि, शायद",
		join: "या, और", wait: "रुको",
	},
	{ // Bengali
		answer: "উত্তর, সঠিক", choose: "বেছে",
		link: "হল, হলো, হচ্ছে, বিকল্প", reason: "কারণ",
		deny: "নয়, না, ভুল", unsure: "যদি, হয়তো",
		join: "বা, অথবা, এবং", wait: "দাঁড়ান",
	},
	{ // Thai
		answer: "คำตอบ, ตอบ, ถูกต้อง", choose: "เลือก",
		link: "คือ, ข้อ, ตัวเลือก, ที่, ครับ, ค่ะ", reason: "เพราะ",
		deny: "ไม่, ผิด", unsure: "ถ้า, อาจ",
		join: "หรือ, และ", wait: "เดี๋ยว",
	},
	{ // Vietnamese
		answer: "đáp án, câu trả lời, đúng", choose: "chọn",
		link: "là, phương án", reason: "vì",
		deny: "không, sai", unsure: "nếu, có lẽ",
		join: "hoặc, và", wait: "khoan",
	},
	{ // Indonesian, Malay
		answer: "jawaban, jawabannya, jawapan, jawapannya, benar, tepat", choose: "pilih, memilih",
		link: "adalah, ialah, yaitu, yang, pilihan, opsi", reason: "karena, kerana",
		deny: "bukan, tidak, salah", unsure: "jika, mungkin",
		join: "atau, dan", wait: "tunggu",
	},
	{ // Swahili
		answer: "jibu, sahihi", choose: "nachagua",
		link: "ni, chaguo", reason: "kwa sababu",
		deny: "sio, siyo", unsure: "ikiwa, labda",
		join: "au, na", wait: "subiri",
	},
}

// foreign is all the languages together, by role. A reply's language need not be known.
var foreign = func() (merged [roles]prose.Phrases) {
	for role := range roles {
		var lists []string
		for _, l := range languages {
			lists = append(lists, l[role])
		}
		merged[role] = prose.NewPhrases(strings.Join(lists, ","))
	}
	return merged
}()
