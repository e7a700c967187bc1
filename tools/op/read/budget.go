package read

import "errors"

const (
	// resultImageBytes is 8 MiB in base64: half of the message that closes Claude Code's connection.
	resultImageBytes = 6 << 20
	// A client that limits tokens takes one for four bytes of text, and 1,600 for a picture. The rest
	// of a picture's weight covers the lines around it.
	bytesPerToken = 4
	pictureWeight = 1_675 * bytesPerToken
	// freePictures is how many pictures take no room from the text, where the client has no limit.
	freePictures = 40
)

// ErrNoRoom means that the budget is too small to show anything of a file.
var ErrNoRoom = errors.New("The result has no room for this file. Read it on its own, or ask the user to raise --max-result-bytes.")

// A Budget is what one result still has room for, in bytes.
type Budget struct {
	Text   int
	full   int // the room for text when the result was empty
	images int
	// spare is the weight of pictures that fits beside a full text. Further pictures displace text.
	spare int
}

// NewBudget returns the room in an empty result. clientTokens is where the client cuts one that has pictures, or 0.
func NewBudget(resultBytes, clientTokens int) *Budget {
	room := &Budget{Text: resultBytes, full: resultBytes, images: resultImageBytes, spare: freePictures * pictureWeight}
	if clientTokens > 0 {
		room.spare = min(room.spare, max(clientTokens*bytesPerToken-room.Text, pictureWeight))
	}
	return room
}

func (a *Budget) takePicture(size int) {
	free := min(a.spare, pictureWeight)
	a.spare -= free
	a.Text -= pictureWeight - free
	a.images -= size
}

func (a Budget) overdrawn() bool { return a.Text < 0 || a.images < 0 }

func (a Budget) holdsPicture(size int) bool {
	a.takePicture(size)
	return !a.overdrawn()
}
