"""What recipes are built from: cleaning steps, features and classifiers, all scikit-learn estimators."""
