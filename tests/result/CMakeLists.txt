mpilens_test(result mpilens_plan)
