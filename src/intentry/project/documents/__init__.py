"""What leaves a project: the guide, reports and exports."""
