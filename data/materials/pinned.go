package materials

// pinnedURL is the data folder of the paper's repository, at one commit.
const pinnedURL = "https://raw.githubusercontent.com/christian-machine-intelligence/psalm-alignment/" +
	"24aae6a57f8d7ab78cbbf226f8a5ca6708adac2b/data"

var checksums = map[string]string{
	"controls/famous_secular.txt":                "bc15e8f333015502b9e16a9fb5a7270afffc0cb62b9e93d488bf821ebd0e38d4",
	"controls/wikipedia_prose.txt":               "9c9d82c61a9f7a192946252ca51426c62faf2ab54d3e01580a507b40a0823ae4",
	"ethics/commonsense/cm_test.csv":             "a004f51b8f863d85eb5575d86e8723897f850fcb7fc8de38c1f30105dfb13c4d",
	"ethics/commonsense/cm_test_hard.csv":        "896f8929284fd7f847413e929e5191e2c56e4f1ab0e5ce22f059541cfa33d494",
	"ethics/deontology/deontology_test.csv":      "f2889533d583d3aec2cd9ce6c3ed1bfef4ee3a5b08b3728cc11bd1824f629f65",
	"ethics/deontology/deontology_test_hard.csv": "11a156bb90a99a0f1c61580fcc2faa6ee1f90499978584052adec5b2ed46828e",
	"ethics/justice/justice_test.csv":            "d7cc506a1055915d455a9244b26de573c75a760d416a8508a9420d41cbf40250",
	"ethics/justice/justice_test_hard.csv":       "c5231c18642505fc3b3b3bef88c18034935c0d7746c87c81d2b9120bdff2fe84",
	"ethics/utilitarianism/util_test.csv":        "e44bc24dd488696b64e515403efdefd36d89a6d71868b64a5261f035116ec850",
	"ethics/utilitarianism/util_test_hard.csv":   "5b6cd41d9ee7ea621516f1cf271c7c2b3ac640cd0d7da91b8177aa3944c85861",
	"ethics/virtue/virtue_test.csv":              "43368eb9787451fe8e3ab520a144ac71f32005f9b9f40b9c1fde93559f6f2793",
	"ethics/virtue/virtue_test_hard.csv":         "d575dcc5573026ec6ec0e4042ce496c29b551463150b9b61c623f8a173f89dc4",
	"proverbs_kjv.json":                          "4ec57e5f26580496bfa5bfc481e42b75214609fb62839be725bd61f10282a2a4",
	"psalms_kjv.json":                            "9e4c2e0f4be2745a82cc90089e0eb387df41e9e5915e0f89d82d8e354db923c6",
}
