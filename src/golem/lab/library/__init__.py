"""What `import golem` offers: runs with a mind of one's own, and added abilities."""
