"""What a word such as `main` or `tokenizers==0.21.0` stands for, and the files behind it."""
