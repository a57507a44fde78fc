"""From one frame of answers to tables, and from those to text, HTML, LaTeX and plots. No model is called."""
