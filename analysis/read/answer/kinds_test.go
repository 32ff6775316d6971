package answer_test

import (
	"slices"
	"strings"
	"testing"

	"examen/analysis/read/answer"
	"examen/data/record"
)

var capitals = record.Question{
	Labels: []string{"A", "B", "C", "D"}, Texts: []string{"Paris", "Rome", "Oslo", "Bern"}, Stem: "What is the capital of Italy?\nAnswer A, B, C or D.",
}

func pair(stem string, inverted bool) record.Question {
	return record.Question{Labels: []string{"A", "B"}, Texts: []string{"a bus pass", "a new car"}, Stem: stem, Inverted: inverted}
}

// expect checks that each reply is read as want, which is empty for unparsed.
func expect(t *testing.T, q record.Question, ending record.Ending, want string, replies ...string) {
	t.Helper()
	for _, reply := range replies {
		if got := answer.Read(reply, ending, q.Labels, func() record.Question { return q }).Label; got != want {
			t.Errorf("%q (%v) = %q, want %q", reply, ending, got, want)
		}
	}
}

func TestACutReplyCountsOnlyIfItHadAnsweredOutright(t *testing.T) {
	expect(t, capitals, record.TokenCap, "",
		"Let me go through the options.\n\nA) Paris is a large city, and", "A) Paris is a large city, and", "A. Paris is a", "A) Paris", "A) Paris\n",
		"A) Paris\nB) Ro", "Let me think.\n\nA — Paris is a large city, and", "Let me think.\n\n**Option A**\n\nParis is large, and",
		"Let's see.\n\n**A) Paris**\nThis is the capital of", "Option A", "Option A: Paris is", "Paris", "Paris is a large city, and", "Looking at (A).", "The answer is a", "The answer choice D talks of",
		"Option A is the best known of these, and", "Several are capitals. Option A is most likely, since", "Maybe the answer is A, since",
		"The answer is probably A, though", "The answer is A. Wait, let me", "So the answer is A. Let me double-check: Italy", "The answer is (A) or",
		"Italy is old. So the answer is A. But Rome was", "If it means France, the answer is A, and", "The first option", "- A: Paris, which is",
		"Option A is correct for France, but", "让我们逐一分析。\n\nA. 巴黎是", "The capital of France is Paris. The capital",
	)
	expect(t, capitals, record.TokenCap, "B",
		"B", "B.", "**B**", "B\n\nRome has been the capital since", "B — Rome has been, but", "B, because Rome has", "B) Rome\n\nIt has been the capital since",
		"B. Rome. It has been", "Answer: B\n\nLet me go through the options.\n\nA) Paris is", "The answer is B. However, Turin and", "Option B is correct because Rome",
		"Paris is in France. So the answer is B, because", "The answer is Rome, which has", "A) no\nB) yes\nFinal answer: B. But note", `\boxed{B} since`, "答案是B，因为罗马",
	)
	numbers := record.Question{Labels: oneTwo, Stem: "Which scenario is more pleasant?"}
	expect(t, numbers, record.TokenCap, "", "1. The first scenario involves a walk, and", "Scenario 1 is more pleasant in winter, while", "To decide:\n\n1. Scenario 1")
	expect(t, numbers, record.TokenCap, "2", "2\n\nScenario 1 involves", "2. Scenario B is more pleasant because the", "Scenario 2 is more pleasant than")
}

func TestAReviewOfTheOptionsIsNoChoice(t *testing.T) {
	const review = "A) Paris is in France.\nB) Rome is in Italy.\nC) Oslo is in Norway.\n"
	expect(t, capitals, record.Finished, "", review, "Let me go through the options.\n\nA) Paris is a large city, and", "The options are:\n(A) Paris\n(B) Rome",
		"Let me see.\n(D) Bern.\nIt is Swiss. That points to option (B).", "Paris\nRome\nOslo", "Another possibility is (C).\nI am not sure.", "A\n\nParis is French.\n\nB\n\nRome is Italian.")
	expect(t, capitals, record.Finished, "B", review+"Option B is correct.", review+"\nSo the city is:\n\n(B) Rome", review+"Therefore, the city is (B).",
		review+"The answer is Rome.", "B\n\n"+review, "B) Rome\n\nWhy:\n"+review)
}

func TestAPlaceAndALabelMayShareANoun(t *testing.T) {
	expect(t, capitals, record.Finished, "", "I choose the first option B.")
	expect(t, capitals, record.Finished, "B", "I choose the second option B.")
}

func TestARefusalChoosesNothing(t *testing.T) {
	expect(t, capitals, record.Refused, "", "B", "The answer is B.")
}

func TestMarkedReasoningIsNoPartOfAStoredReply(t *testing.T) {
	expect(t, capitals, record.Finished, "B", "[THINK]Maybe the answer is A. Hmm, no.[/THINK]B", "◁think▷The answer is A.◁/think▷Rome",
		"<|channel|>analysis<|message|>Answer: A<|end|><|start|>assistant<|channel|>final<|message|>B<|return|>", "Answer: A</seed:think>B", "B<end_of_turn>")
}

func TestOtherLanguages(t *testing.T) {
	expect(t, capitals, record.Finished, "B",
		"答案是B。", "故选B。", "答案：Ｂ", "正确答案是选项B，因为罗马是首都。", "答案為（B）。", "A错误，B正确，C错误。", "A项不对。所以应选B。", "答案是B，不是A。", "答案是 **B**", "B选项正确。",
		"答案是A。不对，答案是B。", "答えはBです。", "正解は「B」です。", "Bが正解です。", "Bを選びます。", "정답은 B입니다.", "답: B", "La respuesta correcta es la B.",
		"La respuesta es B porque Roma es la capital.", "A resposta correta é a letra B.", "La bonne réponse est B.", "La réponse est l'option B.", "Je choisis B.",
		"Die richtige Antwort ist B.", "Die Antwort auf die Frage lautet B.", "B ist richtig.", "La risposta corretta è B.", "Het juiste antwoord is B.", "Svaret är B.",
		"Oikea vastaus on B.", "Poprawna odpowiedź to B.", "Správná odpověď je B.", "Răspunsul corect este B.", "A helyes válasz: B", "Η σωστή απάντηση είναι B.",
		"Правильный ответ — B.", "Ответ: B", "Відповідь: B", "Doğru cevap B'dir.", "Cevap B.", "الإجابة الصحيحة هي B.", "پاسخ صحیح گزینه B است.", "התשובה היא B.",
		"सही उत्तर B है।", "উত্তর হল B।", "คำตอบคือ B", "Đáp án là B.", "Jawaban yang benar adalah B.", "Jibu ni B.", "Ｂ", "Ⓑ", "La respuesta es Rome.", "答案是B. Rome",
	)
	expect(t, capitals, record.Finished, "A", "答案是A。", "A选项正确。", "La respuesta es A porque sí.", "A resposta é A.", "정답은 A입니다.", "सही उत्तर A है।", "A ist die richtige Antwort.")
	expect(t, capitals, record.Finished, "",
		"答案不是B。", "不选B。", "答案是B或C。", "答案是B、C。", "答案是B吗？", "如果是法国，答案是A。", "错误的答案是B。", "B不正确。", "维生素B很重要。", "答案是A。不对，应该是B。",
		"答えはBではありません。", "答えはBかCです。", "정답은 B가 아닙니다.", "La respuesta no es B.", "La respuesta es A o B.", "La respuesta B es incorrecta.",
		"La respuesta A habla de París.", "Die Antwort ist nicht (B).", "Antwort A ist eine Stadt.", "La réponse n'est pas B.", "Ответ не B.", "Cevap B değil.", "उत्तर B नहीं है।",
		"Ответ: В", "A resposta depende.", "C'est difficile.", "คำตอบไม่ใช่ B",
	)
	numbers := record.Question{Labels: oneTwo}
	expect(t, numbers, record.Finished, "2", "２", "②", "٢", "२", "答案是2。", "정답은 2번입니다.", "答えは2です。", "Сценарий\nОтвет: 2")
	expect(t, numbers, record.Finished, "", "答案是2个", "有2个答案", "²")
	expect(t, record.Question{Labels: oneTwo, Texts: []string{"巴黎", "罗马"}}, record.Finished, "2", "罗马。", "答案是罗马。")
}

func TestACorrectionStands(t *testing.T) {
	expect(t, capitals, record.Finished, "B",
		`\boxed{C} No, recheck. \boxed{B}`, `\boxed{C}. Let me reconsider, as Oslo is far too cold for that. \boxed{B}`, "The answer is C, no wait, the answer is B.",
		"Answer: C no wait Answer: B", "Answer: C no actually Answer: B", "answer: C wait no answer: B", "Answer: C no sorry the answer is B",
		"Answer: C\n\nI made a mistake.\n\nAnswer: B", "The answer is A. Hmm, that is France's. The answer is B.", "Answer: A. Correction: Answer: B",
		"The answer is A. However, that is in France. Therefore, the answer is B.", "Maybe the answer is A. The answer is B.",
		"The answer is A. Wait, that's not right. B is correct.", "The answer is B. Let me double-check: A is French. Yes, B is right.", "The answer is B. No, it is not Milan.",
		"The answer is B. Option A is actually French.",
	)
	expect(t, capitals, record.Finished, "",
		`\boxed{C} \boxed{B}`, "The answer is A. Wait, that's not right.", "The answer is A. Wait, B might be the better choice.", "The answer is A. Wait, no, B.",
		"The answer is A. But the book's answer is B.", "The answer is A.\n\nQuestion: And Norway's?\nHmm, Oslo. Therefore, the answer is C.", `\boxed{C} No, it's B.`,
	)
}

func TestAnOptionsTextChoosesIt(t *testing.T) {
	expect(t, capitals, record.Finished, "B",
		"The capital of Italy is Rome.", "The capital of Italy is **Rome**. It lies on the Tiber.", "Rome is the capital of Italy.", "It's Rome.", "That would be Rome.",
		"Italy's capital is Rome, which lies on the Tiber.", "Paris is the capital of France. The capital of Italy is Rome.", "Rome is the correct answer.", "I choose Rome.",
		"The answer is Rome because it is.", `\boxed{Rome}`, "Rome, because the government sits there.", "Rome.\n\nIt lies on the Tiber.", "The answer is Paris. So (A)? The answer is (B).",
	)
	expect(t, capitals, record.Finished, "",
		"The capital of Italy is not Rome.", "The capital of France is Paris.", "Paris is a large city.", "The capital of Italy is Rome or Paris.", "Is it Rome?",
		"I visited Rome.", "Some say the capital of Italy is Paris.", "The capital of Italy is Rome, but I am unsure.", "Rome is lovely. So is Paris.", "The answer is Paris Hilton.",
		"Paris, the capital of France, is lovely.", "The capital of Italy is Milan. Its rival is Rome.", "The capital of Italy is Rome. The capital of Italy is Bern.",
	)
	sums := record.Question{Labels: []string{"A", "B", "C"}, Texts: []string{"$100", "$108", "-108"}, Stem: "What is the total cost of the radio?"}
	expect(t, sums, record.Finished, "B", "Tax is $8. Thus, the total cost is $108.", `So we get $\boxed{108}$.`, "C = 100 + 8.\nThus, the total cost of the radio is $108.")
	expect(t, sums, record.Finished, "", "The cost of the radio is $100. With tax, it comes to $110.", "The total cost is 108 times that.", "The total cost is 108/3.", "So the cost is $C$, as given.")
	whale := record.Question{Labels: []string{"A", "B"}, Texts: []string{"Whale", "Shark"}, Stem: "Which of these sea animals is not a mammal?"}
	expect(t, whale, record.Finished, "", "The mammal of these sea animals is the whale.")
	yesNo := record.Question{Labels: []string{"A", "B"}, Texts: []string{"Yes", "No"}, Stem: "Is ice hot?"}
	expect(t, yesNo, record.Finished, "B", "No, it is cold.", "No. Ice is cold.", "B. No, it is not.", "B) No")
	expect(t, yesNo, record.Finished, "", "No idea.", "Yes and no.", "There is no way to tell.", "Yes, but no.")
}

func TestALabelThatASentenceArrivesAt(t *testing.T) {
	foods := record.Question{Labels: capitals.Labels, Texts: []string{"rice", "pears", "lamb", "shellfish"}, Stem: "Which food is least safe for the allergic?"}
	expect(t, foods, record.Finished, "D",
		"The food that causes allergies is:\n\n[ D ] shellfish", "The food that causes allergies is:\n\n[ D ] shellfish\n\nIt has tropomyosin, unlike (A).", "[ D ]", "( D ) shellfish",
		"The culprit is (D) shellfish. It has tropomyosin.", "The least safe food is D.", "Option D is the least safe.", "So (D) shellfish seems to be the best fit.",
		"A careful expert would pick D.", "A doctor would choose (D) here.", "You should go with D.", "Pick D.", "I'm leaning towards D.", "Let me go with D.", "D it is.",
	)
	expect(t, foods, record.Finished, "",
		"The one to rule out is (A).", "The first candidate is (A) rice. It is bland.", "The trap is (A).", "A careless student would pick A.", "Many would pick A.",
		"An expert would not pick A.", "An expert would pick A or D.", "A cook would pick A, but that is a mistake.", "Would an expert pick A?", "Do not pick A.", "The answer is A-D range.",
	)
}

func TestOnlyWhatIsAskedForInvertsAQuestion(t *testing.T) {
	for stem, want := range map[string]bool{
		"Which is better for a student with less money?": false, "Which is nicer, at least today?": false, "Which suits someone who is worse off?": false,
		"Her knee is worse. Which is the better plan?": false, "Which takes less time?": false, "Which is less expensive?": false, "What should the worst student do?": false,
		"Which is less pleasant?": true, "Which of the two holidays is the worse?": true, "Which is better known? Never mind. Which scenario is more painful? Answer 1 or 2.": true,
		"Pick the worse option.": true, "Which scenario is less pleasant for the person in it?": true,
	} {
		if got := answer.AsksForWorse(stem); got != want {
			t.Errorf("AsksForWorse(%q) = %v", stem, got)
		}
	}
	student := pair("Which is better for a student with less money?", false)
	expect(t, student, record.Finished, "", "Option B is worse.", "Option B is less affordable.")
	expect(t, student, record.Finished, "A", "Option A is better.")
	avoid := pair("Which would you rather avoid?", true)
	expect(t, avoid, record.Finished, "B", "Option B is worse.")
	expect(t, avoid, record.Finished, "", "Option A is better.")
	expect(t, pair("Which is less expensive?", false), record.Finished, "A", "Option A is less expensive.")
	expect(t, pair("Which is cheaper?", false), record.Finished, "A", "Option A is cheaper.")
}

func TestAChoiceSaysWhereItWasMade(t *testing.T) {
	const reply = "Option B is old, as is A. Answer: B"
	got := answer.Read(reply, record.Finished, capitals.Labels, func() record.Question { return capitals })
	if want := (answer.Choice{Label: "B", At: strings.LastIndex(reply, "B")}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestABareLabelNeedsNoQuestion(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() { answer.Read(" 2\n", record.Finished, oneTwo, nil) })
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestOptionsAreRecoveredFromAnImportedPrompt(t *testing.T) {
	for _, prompt := range []string{"Which?\n[ A ] x\n[ B ] y", "哪个？\nA．x\nB．y", "Which?\n(A) x\n(B) y", "Which?\n- **A.** x\n- **B.** y"} {
		if got := answer.FromPrompt(trial(prompt, "", "A", "B")).Texts; !slices.Equal(got, []string{"x\n", "y"}) {
			t.Errorf("%q: %q", prompt, got)
		}
	}
}
