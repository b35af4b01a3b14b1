"""Trainers turn word counts into a model."""
