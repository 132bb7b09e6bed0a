package predicate

import (
	"fmt"
	"math/big"
)

func numberPredicates() []Predicate {
	return []Predicate{
		comparison("equal", "equal to", `3, 3.0`, `3, 4`, func(order int) bool { return order == 0 }),
		comparison("not_equal", "not equal to", `3, 4`, `3, 3`, func(order int) bool { return order != 0 }),
		comparison("greater", "greater than", `5, 10`, `10, 5`, func(order int) bool { return order > 0 }),
		comparison(
			"greater_or_equal", "greater than or equal to", `5, 5`, `10, 5`, func(order int) bool { return order >= 0 },
		),
		comparison("less", "less than", `10, 5`, `5, 10`, func(order int) bool { return order < 0 }),
		comparison(
			"less_or_equal", "less than or equal to", `5, 5`, `5, 10`, func(order int) bool { return order <= 0 },
		),
		{
			Name: "between", Meaning: "a number lies in a range, which includes both ends", True: `1, 100, 100`,
			False: `1, 100, 0`,
			Parameters: []Parameter{
				{Name: "begin", Kind: Number, Description: "The least number that passes."},
				{Name: "end", Kind: Number, Description: "The greatest number that passes."},
				subject("number", Number),
			},
			decide: between, decidesEarly: true,
		},
		{
			Name: "positive", Meaning: "a number is greater than zero", True: `0.5`, False: `0`,
			Parameters: []Parameter{subject("number", Number)},
			decide:     ofOne(func(number *big.Float) bool { return number.Sign() > 0 }),
		},
		{
			Name: "negative", Meaning: "a number is less than zero", True: `-1`, False: `0`,
			Parameters: []Parameter{nonNullSubject("number", Number)},
			decide:     ofOne(func(number *big.Float) bool { return number.Sign() < 0 }),
		},
		httpStatus("http_success", 200, subject("status_code", Number)),
		httpStatus("http_redirect", 300, subject("status_code", Number)),
		httpStatus("http_client_error", 400, nonNullSubject("status_code", Number)),
		httpStatus("http_server_error", 500, nonNullSubject("status_code", Number)),
	}
}

// comparison makes a predicate about the order of a number against a bound, which comes first.
func comparison(name, relation, whenTrue, whenFalse string, holds func(order int) bool) Predicate {
	return Predicate{
		Name: name, Meaning: "the second number is " + relation + " the first", True: whenTrue, False: whenFalse,
		Parameters: []Parameter{
			{Name: "compare_against", Kind: Number, Description: "The number to compare with."},
			subject("number", Number),
		},
		decide: func(args arguments) (Answer, error) {
			return answer(holds(args.number(1).Cmp(args.number(0)))), nil
		},
	}
}

func between(args arguments) (Answer, error) {
	const begin, end, number = 0, 1, 2
	result := Yes
	for _, pair := range [][2]int{{begin, number}, {number, end}, {begin, end}} {
		low, high := pair[0], pair[1]
		if isUnknown(args[low]) || isUnknown(args[high]) {
			result = Undecided
		} else if args.number(low).Cmp(args.number(high)) > 0 {
			return No, nil
		}
	}
	return result, nil
}

// httpStatus makes a predicate about the hundred status codes that start at first.
func httpStatus(name string, first int64, code Parameter) Predicate {
	return Predicate{
		Name: name, Meaning: fmt.Sprintf("an HTTP status code is from %d to %d", first, first+99),
		Parameters: []Parameter{code}, True: fmt.Sprint(first + 4), False: fmt.Sprint(first - 100),
		decide: func(args arguments) (Answer, error) {
			status, accuracy := args.number(0).Int64()
			if accuracy != big.Exact || !args.number(0).IsInt() {
				return Undecided, argumentError(0, "must be a whole number, such as %d", first)
			}
			return answer(first <= status && status < first+100), nil
		},
	}
}
