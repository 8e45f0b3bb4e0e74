import json

import pytest

from spacy_vmwe.evaluation.scores import evaluate

GAVE_UP = "she gave~give=1:VPC it up=1"


@pytest.mark.parametrize(
    ("system", "corpus", "training"),
    [
        ("DE.TRAPACC", "parseme-1.1/DE", []),
        ("PL.TRAPACC", "parseme-1.1/PL", []),
        ("EN.TRAPACC", "parseme-1.1/EN", ["train"]),
        ("GA.MTLB-STRUCT", "parseme-1.2/GA", ["train", "dev"]),
        ("GA.Seen2Seen", "parseme-1.2/GA", ["train", "dev"]),
        ("GA.Seen2Unseen", "parseme-1.2/GA", ["train", "dev"]),
    ],
)
def test_official_reports_byte_for_byte(vmwe, shared_data, system, corpus, training):
    corpus, systems = shared_data / corpus, shared_data / "systems"
    train = [f"--train={corpus / name}.cupt" for name in training]
    pred = systems / f"{system}.cupt"
    result = vmwe("evaluate", "--gold", corpus / "test.cupt", "--pred", pred, *train)
    assert result.stdout_bytes == (systems / f"{system}.txt").read_bytes()
    assert result.stderr.startswith("Signature: gold:test.cupt@")


def test_published_diversity(vmwe, shared_data):
    gold = shared_data / "parseme-1.2/GA/test.cupt"
    pred = shared_data / "systems/GA.MTLB-STRUCT.cupt"
    result = vmwe("evaluate", "--gold", gold, "--pred", pred, "--diversity", "--json")
    values = list(json.loads(result.stdout)["diversity"].values())
    assert values == pytest.approx([73, 3.9713, 0.9256, 0.6697, 0.7267, 0.5613], abs=5e-5)


def test_dimsum_files(vmwe, shared_data):
    file = shared_data / "dimsum/dimsum16.test"
    result = vmwe("evaluate", "--gold", file, "--pred", file, "--from", "dimsum", "--dimsum")
    assert "* Link-based: P=1115/1115=1.0000 R=1115/1115=1.0000 F=100.00%" in result.stdout


def test_extra_measures_follow_the_official_report(vmwe, cupt):
    files = ["--gold", cupt("g", "a=1:X b=1 c=1 d=2:X"), "--pred", cupt("p", "a=1:X b c=1 d=2:X")]
    plain = vmwe("evaluate", *files).stdout
    further = vmwe("evaluate", *files, "--dimsum", "--diversity").stdout.removeprefix(plain)
    assert further.startswith(
        "## DiMSUM evaluation\n"
        "* Exact: P=0/1=0.0000 R=0/1=0.0000 F=nan%\n"
        "* Link-based: P=1/1=1.0000 R=0/2=0.0000 F=0.00%\n\n"
    )
    assert "* Shannon-Weaver entropy: 0.0000\n* Shannon evenness: undefined\n" in further


def test_json_goes_to_the_output_file(vmwe, cupt, tmp_path):
    gold, pred = cupt("gold", GAVE_UP), cupt("pred", "she gave it up")
    output = tmp_path / "new" / "scores.json"
    result = vmwe("evaluate", "--gold", gold, "--pred", pred, "--json", "--dimsum", "-o", output)
    data = json.loads(output.read_text())
    assert not result.stdout and "spacy-vmwe:" in data["signature"]
    assert data["category"]["VPC"]["Tok-based"]["gold"] == 2
    assert (data["global"]["MWE-based"]["p"], data["dimsum"]["Exact"]["p"]) == (0, None)


def test_two_labels_count_once_overall_and_unlabeled_sorts_as_none(cupt):
    gold = cupt("gold", "a=1:VID;2:IRV b=1;2 c=3")
    evaluation = evaluate(gold, gold)
    assert evaluation.counts().gold == 2
    subsets = [line.subset for line in evaluation.list_lines()[2:8:2]]
    assert subsets == ["IRV", "<unlabeled>", "VID"]


def test_identical_includes_the_gap_and_only_training_lemmas_fall_back(cupt):
    train = cupt("train", GAVE_UP, "let~_=1:VID go=1")
    gold = cupt("gold", GAVE_UP, "gave~give=1:VPC that up=1", "let~_=1:VID go=1", "let=1:VID go=1")
    evaluation = evaluate(gold, gold, train)
    subsets = ("Identical-to-train", "Variant-of-train", "Unseen-in-train")
    assert [evaluation.counts(subset).gold for subset in subsets] == [2, 1, 1]


def test_different_predicted_lemmas_are_used_with_a_warning(vmwe, cupt):
    gold, pred = cupt("gold", GAVE_UP), cupt("pred", "she gave=1:VPC it up=1")
    result = vmwe("evaluate", "--gold", gold, "--pred", pred, "--train", gold)
    assert "* Unseen-in-train: MWE-based: P=0/1" in result.stdout
    assert "lemmas differ" in result.stderr


@pytest.mark.parametrize("middle", ["[did]", "did", ""], ids=["kept", "renumbered", "dropped"])
def test_empty_node_counts_as_gap_without_shifting_members(cupt, middle):
    gold = cupt("gold", "give=1:VPC [did] up=1")
    pred = cupt("pred", f"give=1:VPC {middle} up=1")
    assert evaluate(gold, pred).counts("Discontinuous") == (1, 1, 1, 1)


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        (["a b"], "gold:5: sentence 2 is missing from the prediction"),
        (["a b", "c d", "e"], "pred:8: sentence 3 is missing from the gold"),
        (["c d", "a b"], "pred:2: found 'c' where "),
        (["a b", "c"], "pred:6: found the end of the sentence where "),
        (["a b", "c d e"], "gold:7 has the end of the sentence"),
        (["a b", "c d=_"], "pred:6: not annotated"),
        (["a b=x", "c d"], "pred:3: MWE code 'x'"),
        ([], "pred: no sentence"),
    ],
)
@pytest.mark.parametrize("command", ["evaluate", "report"])
def test_invalid_predictions_give_one_error_line(vmwe, cupt, tmp_path, command, sentences, message):
    gold, pred = cupt("gold", "a b", "c d"), cupt("pred", *sentences)
    result = vmwe(command, "--gold", gold, "--pred", pred, "--output", tmp_path / "out")
    assert result.exit_code == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert sorted(tmp_path.iterdir()) == [gold, pred]


def test_input_is_never_overwritten(vmwe, cupt):
    gold = cupt("gold", GAVE_UP)
    before = gold.read_bytes()
    for arguments in (["evaluate", "--gold", gold, "--pred"], ["baseline", gold, "--train"]):
        assert "also an input" in vmwe(*arguments, gold, "--output", gold).stderr
    assert gold.read_bytes() == before


def test_official_average(vmwe, shared_data):
    reports = [shared_data / f"systems/{language}.TRAPACC.txt" for language in ("DE", "EN", "PL")]
    expected = (shared_data / "systems/average.TRAPACC.txt").read_bytes()
    assert vmwe("average", *reports).stdout_bytes == expected


@pytest.fixture
def reports(vmwe, cupt, tmp_path):
    one, two = cupt("one", "a=1:X b=1 c d"), cupt("two", "a=1:X b=1 c=2:Y d")
    for name, gold, pred in (("a", one, two), ("b", two, one)):
        vmwe("evaluate", "--gold", gold, "--pred", pred, "--diversity", "-o", tmp_path / name)
    return tmp_path / "a", tmp_path / "b"


@pytest.mark.parametrize(
    ("option", "line"),
    [
        ("--operation=avg", "* MWE-based: P=0.7500 R=0.7500 F=0.7500  @(2/2)"),
        ("--operation=avg+stddev", "* MWE-based: P=0.7500(±0.3536) R=0.7500(±0.3536) F=0.7500 "),
        ("--operation=list", "P=[0.5000,1.0000] R=[1.0000,0.5000] F=[0.6667,0.6667]"),
        ("--published", "* Single-token: MWE-proportion: gold=50.0000% pred=0.0000%  @(1/2)"),
    ],
)
def test_average_operations(vmwe, reports, option, line):
    assert line in vmwe("average", *reports, option).stdout


def test_average_reads_windows_files_and_rejects_other_files(vmwe, reports, cupt):
    clean = vmwe("average", *reports).stdout
    text = reports[0].read_text()
    reports[0].write_text(text.rstrip(), encoding="utf-8-sig", newline="\r\n")
    assert vmwe("average", *reports).stdout == clean
    reports[0].write_text(text * 2)
    assert "a second report" in vmwe("average", *reports).stderr
    assert "gold:1: not a line of" in vmwe("average", cupt("gold", "a")).stderr


def test_average_joins_published_traindev_lines_with_ours(vmwe, cupt, tmp_path):
    gold = cupt("gold.cupt", "give=1:VPC up=1")
    report = vmwe("evaluate", "--gold", gold, "--pred", gold, "--train", gold).stdout
    (ours := tmp_path / "ours.txt").write_text(report)
    (published := tmp_path / "published.txt").write_text(report.replace("-train", "-traindev"))
    assert vmwe("average", ours, published).stdout == vmwe("average", ours, ours).stdout
    assert "Seen-in-traindev" in vmwe("average", published, published).stdout
