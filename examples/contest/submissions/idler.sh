# The least that a Squadron bot can do: draw a card, and give it straight back.
echo '<REGISTER name="idler"/>'
while read -r line; do
    case $line in
    '<SQUADRON'* | '<INFORM'*) echo '<TRUE/>' ;;
    '<TURN'*)
        echo '<TURN-GET-A-CARD-FROM-DECK/>'
        read -r card
        echo "<RET>$card<LIST/></RET>"
        ;;
    esac
done
