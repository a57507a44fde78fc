"""The pages on which people review scenarios and take part in studies."""
