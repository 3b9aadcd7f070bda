"""What the job did with its cores, its threads and its memory."""
