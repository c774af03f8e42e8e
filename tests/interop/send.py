"""send.py PORT FILE: sends the messages of FILE with python-hl7, and prints MSA-1 and MSA-2 of each answer."""

import sys

import hl7
from hl7.client import MLLPClient

with open(sys.argv[2], "rb") as file, MLLPClient("127.0.0.1", int(sys.argv[1])) as client:
    for message in filter(None, file.read().split(b"\n\n")):
        answer = hl7.parse(client.send_message(message).strip(b"\x0b\x1c\r").decode())
        print(answer["MSA.F1"], answer["MSA.F2"])
