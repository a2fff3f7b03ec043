"""The functions that `import nonet` offers. Bad data gives a result; only misuse raises."""
