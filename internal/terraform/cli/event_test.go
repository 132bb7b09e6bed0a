package cli

import "testing"

func TestAStateIsReadWhateverItHolds(t *testing.T) {
	t.Parallel()
	const state = "{\"a\":1,\"a\":\"\xff\"}"
	if event := parseEvent([]byte(`{"@level":"error","type":"log","state":` + state + "}\n")); string(event.State) != state {
		t.Errorf("got %+v", event)
	}
}

func TestAnEventOfAnUnknownShapeMayShowAChange(t *testing.T) {
	t.Parallel()
	if event := parseEvent([]byte(`{"@level":"info","@message":"m","type":"log","hook":[]}`)); !event.showsChange() || event.Message != "m" {
		t.Errorf("got %+v", event)
	}
}
