package addrs

import "strings"

// The modes of a resource. All but Managed are also the first word of its address.
const (
	Managed   = "managed"
	Data      = "data"
	Ephemeral = "ephemeral"
	Action    = "action"
)

// Address is that of something in a module instance, or of the module instance itself.
type Address struct {
	Module Module
	// Block is the address within the module, without its key, such as "data.aws_ami.base" or "output.id".
	// It is empty in the address of a module.
	Block string
	Key   Key
}

// Parse takes any text. What does not start with a module call is the block.
func Parse(text string) (address Address) {
	for strings.HasPrefix(text, "module.") {
		text = strings.TrimPrefix(text, "module.")
		call := Call{Name: FirstStep(text)}
		if text = text[len(call.Name):]; IsKey(text) {
			key := FirstStep(text)
			call.Key, text = ParseKey(key), text[len(key):]
		}
		address.Module = append(address.Module, call)
		text = strings.TrimPrefix(text, ".")
	}
	address.Block = text
	if bracket := strings.IndexByte(text, '['); bracket >= 0 {
		address.Block, address.Key = text[:bracket], ParseKey(FirstStep(text[bracket:]))
	}
	return address
}

func (a Address) String() string {
	if a.Block == "" {
		return a.Module.String()
	}
	return Within(a.Module.String(), a.Block+a.Key.String())
}

// Module is the address of a module instance: the calls that lead to it, outermost first. It is empty for the root module.
type Module []Call

// Call is one instance of a module block.
type Call struct {
	Name string
	Key  Key
}

func (m Module) String() string {
	address := ""
	for _, call := range m {
		address = Within(address, "module."+call.Name+call.Key.String())
	}
	return address
}

// Resource is the address of a resource, data, ephemeral or action block within its module.
type Resource struct {
	Mode, Type, Name string
}

// ParseResource splits an [Address.Block].
func ParseResource(block string) Resource {
	resource := Resource{Mode: Managed}
	if strings.Count(block, ".") > 1 {
		resource.Mode, block, _ = strings.Cut(block, ".")
	}
	resource.Type, resource.Name, _ = strings.Cut(block, ".")
	return resource
}

func (r Resource) String() string {
	if r.Mode == Managed {
		return r.Type + "." + r.Name
	}
	return r.Mode + "." + r.Type + "." + r.Name
}
