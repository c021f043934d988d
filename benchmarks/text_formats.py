"""Whether the same questions find the same passages in a manual's PDF, EPUB and HTML.

    apt-get download debian-policy && dpkg -x debian-policy_*.deb policy
    gunzip policy/usr/share/doc/debian-policy/policy.pdf.gz
    python benchmarks/text_formats.py policy/usr/share/doc/debian-policy [--encoder none]

The questions are model-written. A passage is right if it holds the words given beside its question.
"""

import argparse
from pathlib import Path

from readagent import Document, Settings
from readagent.lexical import words

QUESTIONS = {
    "How long may the single line synopsis be?": "under 80 characters",
    "Which characters may a package name consist of?": "lower case letters",
    "Which encoding must control files use?": "must be encoded in UTF-8",
    "Which user id does the user nobody have?": "65534",
    "Where should log files be placed and how should they be named?": "/var/log/package.log",
    "What must the first line of debian/rules be?": "/usr/bin/make -f",
    "What is assumed when the epoch of a version is omitted?": "zero is assumed",
    "Which mode should setuid executables have?": "4755",
    "How should manual pages be compressed?": "gzip -9",
    "Where is the system-wide mail spool?": "/var/mail",
    "May required targets attempt network access?": "must not attempt network access",
    "Where should CGI executables be installed?": "/usr/lib/cgi-bin",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--encoder", default=Settings().encoder)
    given = parser.parse_args()
    files = {
        "PDF": [given.folder / "policy.pdf"],
        "EPUB": [given.folder / "policy.epub"],
        "HTML": sorted(given.folder.glob("policy.html/*.html")),
    }
    for name, paths in files.items():
        document = Document.from_files(*paths, settings=Settings(encoder=given.encoder))
        right = 0
        for question, expected in QUESTIONS.items():
            answer = document.ask(question)
            is_right = " ".join(words(expected)) in " ".join(words(answer.answer))
            right += is_right
            places = [(citation.page, citation.heading) for citation in answer.citations]
            print(f"{name} | {'right' if is_right else 'wrong'} | {question} | {places}", flush=True)
        print(f"{name}: {right} of {len(QUESTIONS)}")


if __name__ == "__main__":
    main()
