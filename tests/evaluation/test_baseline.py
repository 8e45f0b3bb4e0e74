from spacy_vmwe.corpus.cupt import read_cupt


def tag(vmwe, train, corpus):
    output = corpus.with_name("out.cupt")
    assert vmwe("baseline", corpus, "--train", train, "--output", output).exit_code == 0
    return [
        [expression[:2] for expression in sentence.expressions] for sentence in read_cupt(output)
    ]


def test_baseline_follows_tree_and_ignores_input_annotation(vmwe, cupt):
    train = cupt("train", "took~take^0=1:LVC walks~walk^1=1")
    corpus = cupt(
        "test",
        "Walk^4=_ we^4=_ often^4=_ take^0=_",
        "take^0=1:VID shoes^1 for^5 the^5 walk^2=1",
    )
    assert tag(vmwe, train, corpus) == [[((0, 3), "LVC")], []]


def test_baseline_without_trees_limits_gap_to_training_maximum(vmwe, cupt):
    train = cupt("train", "give=1:VPC it up=1", "day=1:VID by=1 day=1")
    corpus = cupt("test", "give up", "give it all up", "day by day", "by day")
    assert tag(vmwe, train, corpus) == [[((0, 1), "VPC")], [], [((0, 1, 2), "VID")], []]


def test_baseline_drops_mostly_literal_entry(vmwe, cupt):
    train = cupt("train", "go=1:VPC on=1", "go on foot", "go on holiday")
    assert tag(vmwe, train, cupt("test", "go on")) == [[]]
