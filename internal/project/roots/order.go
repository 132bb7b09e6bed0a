package roots

// setOrder orders the roots of a run. Two of them keep their order even if a root between them is left out.
func setOrder(selected []*Root) {
	isSelected := setOf(selected)
	for _, root := range selected {
		seen := map[*Root]bool{}
		for queue := append([]*Root{}, root.upstream...); len(queue) > 0; queue = queue[1:] {
			switch upstream := queue[0]; {
			case seen[upstream]:
			case isSelected[upstream]:
				root.After = append(root.After, upstream)
			default:
				queue = append(queue, upstream.upstream...)
			}
			seen[queue[0]] = true
		}
	}
}

func setOf(roots []*Root) map[*Root]bool {
	set := make(map[*Root]bool, len(roots))
	for _, root := range roots {
		set[root] = true
	}
	return set
}

// Dependents returns, for each root, those of the given ones that come directly after it.
func Dependents(roots []*Root) map[*Root][]*Root {
	later := map[*Root][]*Root{}
	for _, root := range roots {
		for _, upstream := range root.After {
			later[upstream] = append(later[upstream], root)
		}
	}
	return later
}

// reverse turns the order round, for destroying.
func reverse(roots []*Root) {
	later := Dependents(roots)
	for _, root := range roots {
		root.After = later[root]
	}
}
