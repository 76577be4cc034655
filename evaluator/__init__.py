"""What a run is worth: metrics, resampling, ranks, analysis and reports."""
