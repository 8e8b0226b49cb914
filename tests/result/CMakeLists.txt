mpilens_test(result mpilens_result)
