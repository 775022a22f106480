"""The proof dashboard: a page, and the same results as JSON, JUnit and Markdown."""
