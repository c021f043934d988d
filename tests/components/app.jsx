// Real React and Material UI. What the components hold is in window.state, for the tests to check.
import {
  Autocomplete,
  Button,
  Checkbox,
  Dialog,
  DialogTitle,
  FormControlLabel,
  Menu,
  MenuItem,
  Slider,
  Switch,
  TextField,
} from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { List } from "react-window";

const CITIES = ["Lima", "Lisbon", "Liverpool", "Ljubljana", "Oslo"];

function Row({ index, style, onPick }) {
  return (
    <div style={style} onClick={() => onPick(index)}>
      Order {index}
    </div>
  );
}

function App() {
  const [state, setState] = useState({
    name: "Ada",
    size: "Small",
    day: "",
    country: "",
    toppings: [],
    city: null,
    terms: false,
    alerts: true,
    volume: 20,
    order: null,
    sorted: "",
    asking: false,
  });
  window.state = state;
  const set = (key, value) => setState((old) => ({ ...old, [key]: value }));
  const bound = (key) => ({ value: state[key], onChange: (event) => set(key, event.target.value) });
  const ticked = (key) => ({ checked: state[key], onChange: (event) => set(key, event.target.checked) });
  const items = (names) =>
    names.map((name) => (
      <MenuItem key={name} value={name}>
        {name}
      </MenuItem>
    ));

  const [cities, setCities] = useState([]);
  const [timer, setTimer] = useState();
  const suggest = (_, typed) => {
    clearTimeout(timer);
    setTimer(setTimeout(() => setCities(typed ? CITIES.filter((city) => city.startsWith(typed)) : []), 600));
  };
  const [anchor, setAnchor] = useState(null);

  return (
    <main style={{ display: "grid", gap: 16, width: 400 }}>
      <TextField label="Name" {...bound("name")} />
      <label>
        Size{" "}
        <select {...bound("size")}>
          <option>Small</option>
          <option>Large</option>
        </select>
      </label>
      <label>
        Day <input type="date" {...bound("day")} />
      </label>
      <TextField select label="Country" {...bound("country")}>
        {items(["Chile", "Norway", "Peru"])}
      </TextField>
      <TextField select label="Toppings" slotProps={{ select: { multiple: true } }} {...bound("toppings")}>
        {items(["Basil", "Olives", "Onion"])}
      </TextField>
      <Autocomplete
        options={cities}
        onInputChange={suggest}
        onChange={(_, city) => set("city", city)}
        renderInput={(params) => <TextField {...params} label="City" />}
      />
      <FormControlLabel label="Accept the terms" control={<Checkbox {...ticked("terms")} />} />
      <FormControlLabel label="Alerts" control={<Switch {...ticked("alerts")} />} />
      <Slider aria-label="Volume" value={state.volume} onChange={(_, volume) => set("volume", volume)} />
      <Button onClick={(event) => setAnchor(event.currentTarget)}>Sort</Button>
      <Menu anchorEl={anchor} open={!!anchor} onClose={() => setAnchor(null)}>
        <MenuItem
          onClick={() => {
            set("sorted", "price");
            setAnchor(null);
          }}
        >
          By price
        </MenuItem>
      </Menu>
      <Button onClick={() => set("asking", true)}>Leave</Button>
      <Dialog open={state.asking}>
        <DialogTitle>Leave without saving?</DialogTitle>
        <Button onClick={() => set("asking", false)}>Stay</Button>
      </Dialog>
      <List
        style={{ height: 200 }}
        rowComponent={Row}
        rowCount={10000}
        rowHeight={25}
        rowProps={{ onPick: (index) => set("order", index) }}
      />
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
