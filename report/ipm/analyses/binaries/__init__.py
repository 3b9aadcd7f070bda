"""What the files of programs and libraries say about an address."""
