"""Views: text and HTML made from the analyses."""
