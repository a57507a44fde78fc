"""Reading which options a reply chose."""
