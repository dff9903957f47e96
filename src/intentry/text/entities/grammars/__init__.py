"""Context-free grammars: reading BNF, JSGF and SRGS ABNF, and finding their sentences inside an utterance."""
