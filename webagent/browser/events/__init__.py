"""What a page does by itself: requests, dialogs, downloads, messages and errors."""
