"""The parts of VAHLPlus. Once fitted, each is a record of plain arrays, so a model can be stored as data."""
