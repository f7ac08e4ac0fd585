"""The `treeheap` command."""

import argparse
import signal
import sys

from treeheap import TreeHeapError, load


def main() -> None:
    """Run the command line. A fault that the user can mend is a message and exit status 2."""
    parser = argparse.ArgumentParser(prog="treeheap", description="Use a model that a STONE-1 claim has trained.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    translate = commands.add_parser("translate", help="translate an English sentence with a claim's last model")
    translate.add_argument("claim", help="a claim that has run in this project, or a model's .pt file")
    translate.add_argument("text", help="one English sentence")
    translate.add_argument("--arm", help="which of the claim's models; by default the one that the claim is about")
    translate.add_argument("--seed", type=int, help="which seed's; by default the lowest")
    translate.add_argument("--route", action="store_true", help="also draw the nodes that each token read")
    options = parser.parse_args()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` then ends it without a traceback
    try:
        model = load(options.claim, options.arm, options.seed)
        print(model.translate(options.text))
        if options.route:
            print(f"\n{model.route(options.text).draw()}")
    except TreeHeapError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
