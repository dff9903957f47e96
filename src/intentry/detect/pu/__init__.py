"""Learning from positive and unlabelled examples: the methods of Ryu et al., and those that they compare and cite."""
