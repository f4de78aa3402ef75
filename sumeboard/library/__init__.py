"""Results and uploads as a team works with them: finding, culling, collecting, discussing and delivering."""
