"""Corpus files as people save them, and the download, against a server on loopback."""

import csv
import gzip
import hashlib
import io
import json
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ara_cli import probe
from treeheap.data import source
from treeheap.data.reader import read_english, read_pairs
from treeheap.data.source import Download, fetch, locate
from treeheap.data.table import table
from treeheap.data.trees import Tree, read_trees

PAIRS = [
    ('"Look," she said.', "她说：“看。”"),
    ("We met at the café.", "我们在咖啡馆见面。"),
    ("It is cold today.", "今天很冷。"),
]
TSV = "".join(f"{english}\t{chinese}\n" for english, chinese in PAIRS)
ENGLISH, CHINESE = ("".join(f"{line}\n" for line in side) for side in zip(*PAIRS, strict=True))
CONLLU = (
    "# text = Don't go\n"
    "1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tDo\tdo\tAUX\t_\t_\t3\taux\t_\t_\n"
    "2\tn't\tnot\tPART\t_\t_\t3\tadvmod\t_\t_\n"
    "2.1\tyou\tyou\tPRON\t_\t_\t_\t_\t3:nsubj\t_\n"
    "3\tgo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n"
)
TREE = Tree(("Do", "n't", "go"), ("AUX", "PART", "VERB"), (2, 2, -1), ("aux", "advmod", "root"))


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setenv("ARA_OUT", str(tmp_path))

    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def refusal(save, tmp_path):
    def message(read, *arguments):
        with pytest.raises(SystemExit, match="2"):
            read(*arguments)
        text = (tmp_path / "refusal.txt").read_text("utf-8")
        assert str(tmp_path) not in text
        return text

    return message


FORMS = {
    "plain.tsv": TSV,
    "bom_and_crlf.tsv": "\ufeff" + TSV.replace("\n", "\r\n"),
    "no_last_newline.txt": TSV.rstrip(),
    "more_columns.tsv": TSV.replace("\n", "\tCC-BY #12\n"),
    "title_and_header.tsv": "My corpus\n\nEnglish\t中文\n" + TSV,
    "empty_rows.tsv": "\t\n" + TSV.replace("\n", "\n\n"),
    "spreadsheet.tsv": TSV.replace('"Look," she said.', '"""Look,"" she said."'),
    "line_breaks.tsv": (
        '"""Look,""\nshe said."\t她说：“看。”\r\n"We met\n\nat the\r\ncafé."\t"我们在咖啡馆见面。\n"\r\n'
        '"It is\ncold today."\t今天很冷。\r\n'
    ),
    "break_in_every_remark.tsv": TSV.replace('"Look," she said.', '"""Look,"" she said."').replace(
        "\n", '\t"A remark\non two lines"\n'
    ),
    "odd_spaces.tsv": TSV.replace("\t", " \t\u3000").replace(" is ", "\u2028is\r"),
    "decomposed.tsv": TSV.replace("é", "e\u0301"),
    "PACKED.TSV.GZ": gzip.compress(TSV.encode()),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_table_reads_the_same(save, name):
    path = save(name, FORMS[name])
    assert read_pairs(path) == PAIRS
    assert read_english(path) == [english for english, _ in PAIRS]


@pytest.mark.parametrize(
    "stray",
    [
        [('"I came.', "“我来了。"), ('I saw."', "我看见了。”")],
        [('"I came.', '"我来了。'), ('I saw."', '我看见了。"')],
        [("I came.", '"我来了。'), ('I saw."', "我看见了。")],
        [('"I came.', '我来了。"'), ("I saw.", '"我看见了。')],
    ],
)
def test_stray_quotation_marks_stay_text_and_join_no_rows(save, stray):
    pairs = PAIRS[1:] + stray
    assert read_pairs(save("x.tsv", "".join(f"{english}\t{chinese}\n" for english, chinese in pairs))) == pairs


CELLS = st.text('a" \n', max_size=6).map(lambda text: text + "a" + text[::-1])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(2, 4).flatmap(lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=5)))
def test_a_table_is_read_as_a_spreadsheet_wrote_it(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "written.tsv"
    with path.open("w", newline="") as file:
        csv.writer(file, "excel-tab").writerows(cells)
    assert list(table(path)) == cells


@pytest.mark.parametrize("names", [("x.en", "x.zh"), ("X.EN", "X.ZH"), ("x.zh-en.en.gz", "x.zh-en.zh.gz")])
def test_either_aligned_file_gives_both_and_only_a_newline_ends_a_line(save, names):
    sides = [ENGLISH.replace(" met ", "\rmet\u2028"), CHINESE + "\n\n"]
    paths = [
        save(name, gzip.compress(side.encode()) if name.endswith("gz") else side)
        for name, side in zip(names, sides, strict=True)
    ]
    for path in paths:
        assert read_pairs(path) == PAIRS
        assert read_english(path) == ENGLISH.splitlines()


def test_dropped_rows_are_counted_by_reason(save, tmp_path):
    save("x.zh", CHINESE + "\n多余\n坏\ufffd\n今天很冷。\n")
    assert read_pairs(save("x.en", ENGLISH + "Alone.\n\nBad.\nIt is cold today.\n")) == PAIRS
    assert json.loads((tmp_path / "findings.json").read_text())["notes"] == [
        "4 of 7 rows were dropped: 2 blank or incomplete, 1 with a damaged character (U+FFFD), 1 repeated."
    ]


@pytest.mark.parametrize(
    ("translations", "noted"),
    [
        (["Guten Tag.", "Danke.", "Ja."], True),
        (["猫が犬を見る。", "魚を追う。", "かえるがきつねをからかう。"], True),
        (["你好。", "谢谢。", "OK."], False),
    ],
)
def test_no_row_is_lost_to_its_script_and_another_language_is_noted(save, tmp_path, translations, noted):
    pairs = list(zip(["One.", "Two.", "Three."], translations, strict=True))
    findings = save("findings.json", '{"notes": []}')
    assert read_pairs(save("x.tsv", "".join(f"{english}\t{other}\n" for english, other in pairs))) == pairs
    assert json.loads(findings.read_text())["notes"] == (
        ["The corpus's second language is not Chinese."] if noted else []
    )


BAD = {
    "gbk.tsv": (TSV.encode("gbk"), "gbk.tsv:1: this is not UTF-8"),
    "wide.tsv": (TSV.encode("utf-16"), "UTF-16"),
    "cut.tsv.gz": (gzip.compress(TSV.encode())[:-9], "not a whole gzip file"),
    "mac.tsv": (TSV.replace("\n", "\r"), "CR alone"),
    "commas.csv": (TSV.replace("\t", ","), "3 of the first 3 rows have no second column"),
    "swapped.tsv": ("".join(f"{zh}\t{en}\n" for en, zh in PAIRS), "swap them back"),
    "ids.tsv": ("".join(f"7\t{en}\t{zh}\n" for en, zh in PAIRS), "before any column of numbers"),
    "alone.en": (ENGLISH, "alone.zh is missing"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_corpus_is_refused_with_the_cause(save, refusal, name):
    content, cause = BAD[name]
    message = refusal(read_pairs, save(name, content))
    assert name in message and cause in message


def test_aligned_files_of_unequal_length_or_swapped_are_refused(save, refusal):
    save("x.zh", CHINESE)
    assert "x.en has 4 lines and x.zh has 3" in refusal(read_pairs, save("x.en", "Title\n" + ENGLISH))
    save("y.zh", ENGLISH)
    assert "swapped" in refusal(read_pairs, save("y.en", CHINESE))


def test_echo_refuses_what_is_not_english_text(save, refusal, tmp_path):
    assert "3 of the first 3 rows hold Chinese" in refusal(read_english, save("x.txt", CHINESE))
    assert "hold no word" in refusal(read_english, save("x.conllu", CONLLU))
    assert "gone.txt cannot be read" in refusal(read_english, tmp_path / "gone.txt")


def test_conllu_loses_multiword_tokens_empty_nodes_and_what_is_no_tree(save, tmp_path):
    cycle = CONLLU.replace("3\taux", "2\taux").replace("3\tadvmod", "1\tadvmod")
    text = "\ufeff" + "\n \n".join([CONLLU, cycle, CONLLU]).replace("\n", "\r\n")
    assert read_trees(save("x.conllu", text)) == [TREE]
    assert "1 whose heads form no tree, 1 repeated" in (tmp_path / "findings.json").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TSV, "x.conllu:1: CoNLL-U has 10 columns"),
        (CONLLU * 2, "blank line between"),
        (CONLLU.replace("\t0\t", "\tx\t"), "x.conllu:2"),
    ],
)
def test_bad_conllu_is_refused_with_its_line(save, refusal, text, cause):
    assert cause in refusal(read_trees, save("x.conllu", text))


@pytest.fixture
def serve(monkeypatch):
    """Publish bytes on loopback; `serve.requests` lists the paths that were asked for."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    files, requests = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200 if self.path in files else 404)
            self.end_headers()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *_):
            pass

    def publish(name, content, members=()):
        files[f"/{name}"] = content
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        return Download(url, len(content), hashlib.sha256(content).hexdigest(), members)

    publish.requests = requests
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield publish
        server.shutdown()


def test_wmt_is_downloaded_once_with_progress_and_unpacked(serve, save, tmp_path):
    members, archive = source.NEWS_COMMENTARY.members, io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name, text in zip(("training/other.de", *members), ("Hallo", ENGLISH, CHINESE), strict=True):
            tar.add(save("member", text), name)
    download = serve("nc.tgz", archive.getvalue(), members)
    trial = probe.Trial(0, {"corpus": "wmt", "data": None}, tmp_path, tmp_path / "cache", "cpu")
    with ThreadPoolExecutor(3) as pool:
        (path,) = set(pool.map(locate, [trial] * 3, [download] * 3))
    assert read_pairs(path) == PAIRS and len(list(path.parent.iterdir())) == 2
    assert serve.requests == ["/nc.tgz"]
    steps = [json.loads(line)["step"] for line in (tmp_path / "progress.jsonl").read_text().splitlines()]
    assert len(steps) > 10 and steps == sorted(steps) and steps[-1] == download.size


def test_a_failed_download_leaves_nothing_and_the_next_one_works(serve, refusal, tmp_path):
    download = serve("x.conllu", CONLLU.encode())
    assert "404" in refusal(fetch, download._replace(url=download.url + "x"), tmp_path)
    serve("x.conllu", CONLLU.encode()[:50])
    assert f"50 bytes with SHA-256 {hashlib.sha256(CONLLU.encode()[:50]).hexdigest()}" in refusal(
        fetch, download, tmp_path
    )
    assert [path.suffix for path in (tmp_path / "downloads").iterdir()] == [".lock"]
    serve("x.conllu", CONLLU.encode())
    assert read_trees(fetch(download, tmp_path)) == [TREE]
