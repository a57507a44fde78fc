"""Many people and events, nested beliefs, and the stories and dialogues made of them. No models."""
