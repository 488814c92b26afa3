"""The four tools as both front ends offer them: their parameters, their prose and their JSON."""
